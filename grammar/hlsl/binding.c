#include "../binding.h"

BIND_GRAMMAR(hlsl)
