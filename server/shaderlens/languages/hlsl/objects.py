"""Textures, buffers, samplers and the other built-in types that are not numbers."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from shaderlens.model.types import VOID, Array, Type
from shaderlens.target.tables import expand_braces

_SHAPES = "{1D,1DArray,2D,2DArray,3D,2DMS,2DMSArray}"
_WRITABLE = "{RW,RasterizerOrdered}"
_FAMILIES = {
    "texture": f"Texture{_SHAPES} Texture{{Cube,CubeArray}} Buffer",
    "image": f"{_WRITABLE}Texture{_SHAPES} {_WRITABLE}Buffer",
    "subpass": "SubpassInput{,MS}",
    "feedback": "FeedbackTexture2D{,Array}",
    "structured": "{,RW,RasterizerOrdered,Append,Consume}StructuredBuffer",
    "bytes": "{,RW,RasterizerOrdered}ByteAddressBuffer",
    "constants": "{Constant,Texture}Buffer",
    "stream": "{Point,Line,Triangle}Stream",
    "sampler": "Sampler{,Comparison}State",
    "legacy": "sampler{,1D,2D,3D,CUBE}",
    "scene": "RaytracingAccelerationStructure",
    "query": "RayQuery",
    "state": "string texture{,1D,2D,3D,CUBE} Texture {Blend,DepthStencil,Rasterizer}State"
    " {Vertex,Pixel,Geometry,Hull,Domain,Compute}Shader {vertex,pixel}shader"
    " {Global,Local}RootSignature {Triangle,ProceduralPrimitive}HitGroup StateObjectConfig"
    " Raytracing{Shader,Pipeline}Config RaytracingPipelineConfig1 SubobjectToExportsAssociation"
    " SAMPLER_FEEDBACK_{MIN_MIP,MIP_REGION_USED}",
    "patch": "{Input,Output}Patch",
    "graph": "{,RW}{Dispatch,Thread}NodeInputRecord {,RW}GroupNodeInputRecords"
    " EmptyNodeInput {,Empty}NodeOutput{,Array} {Thread,Group}NodeOutputRecords",
}
OF_TEXELS = ("texture", "image", "subpass")
"""These hold `float4` unless they say otherwise."""
OF_ELEMENTS = ("structured", "constants", "stream", "patch", "feedback")


@cache
def families() -> dict[str, str]:
    """By keyword."""
    return {
        keyword: family
        for family, patterns in _FAMILIES.items()
        for pattern in patterns.split()
        for keyword in expand_braces(pattern)
    }


class Handle(Type):
    has_opaque = True

    def __init__(self, keyword: str, arguments: tuple[Type | int, ...] = ()) -> None:
        self.keyword = keyword
        self.arguments = arguments
        self.family = families().get(keyword, "heap")
        self.item: Type = next((each for each in arguments if isinstance(each, Type)), VOID)
        super().__init__(instance_name(keyword, arguments) if arguments else keyword)
        self.is_writable = keyword.startswith(("RW", "Raster", "Append", "Consume"))
        self.shape = "Buffer" if keyword.endswith("Buffer") else keyword.partition("Texture")[2]
        self.axes = {"1D": 1, "Bu": 1, "3D": 3, "Cu": 3}.get(self.shape[:2], 2)
        self.coordinates = self.axes + self.shape.endswith("Array")

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Handle)
            and (self.keyword, self.item) == (other.keyword, other.item)
            and (self.family != "query" or self.arguments == other.arguments)
        )

    def __hash__(self) -> int:
        return hash((self.keyword, self.item))


HEAP = Handle("DescriptorHeap")
DESCRIPTOR = Handle("Descriptor")
"""An element of a heap. It becomes whichever resource it is assigned to."""


class Patch(Array):
    def __init__(self, keyword: str, element: Type, length: int) -> None:
        super().__init__(element, length)
        self.keyword = keyword
        self.arguments = element, length
        self.name = instance_name(keyword, self.arguments)


def instance_name(keyword: str, arguments: Sequence[Type | int]) -> str:
    return f"{keyword}<{', '.join(map(str, arguments))}>"
