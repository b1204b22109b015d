// Hands the generated parser to py-tree-sitter, as a capsule.
#include <Python.h>

typedef struct TSLanguage TSLanguage;
const TSLanguage *tree_sitter_glsl(void);

static PyObject *language(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(arguments)) {
    return PyCapsule_New((void *)tree_sitter_glsl(), "tree_sitter.Language", NULL);
}

static PyMethodDef methods[] = {
    {"language", language, METH_NOARGS, "The tree-sitter language of GLSL."},
    {NULL, NULL, 0, NULL},
};

static struct PyModuleDef definition = {
    .m_base = PyModuleDef_HEAD_INIT,
    .m_name = "_glsl",
    .m_methods = methods,
};

PyMODINIT_FUNC PyInit__glsl(void) { return PyModuleDef_Init(&definition); }
