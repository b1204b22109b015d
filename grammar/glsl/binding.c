#include "../binding.h"

BIND_GRAMMAR(glsl)
