// Hands a generated parser to py-tree-sitter, as a capsule.
#define Py_LIMITED_API 0x030B0000 /* One wheel serves Python 3.11 and all later ones. */
#include <Python.h>

typedef struct TSLanguage TSLanguage;

#define BIND_GRAMMAR(name)                                                                 \
    const TSLanguage *tree_sitter_##name(void);                                            \
                                                                                           \
    static PyObject *language(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(unused)) {  \
        return PyCapsule_New((void *)tree_sitter_##name(), "tree_sitter.Language", NULL);  \
    }                                                                                      \
                                                                                           \
    static PyMethodDef methods[] = {{"language", language, METH_NOARGS, NULL}, {NULL}};    \
    static struct PyModuleDef definition = {                                               \
        .m_base = PyModuleDef_HEAD_INIT, .m_name = "_" #name, .m_methods = methods};       \
                                                                                           \
    PyMODINIT_FUNC PyInit__##name(void) { return PyModuleDef_Init(&definition); }
