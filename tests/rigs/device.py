"""Running a compute shader on lavapipe, Mesa's Vulkan driver for the CPU."""

import ctypes
import os
import shutil
from functools import cache
from pathlib import Path

import pytest

from rigs.tools import validate

_TEN_SECONDS = 10**10


@cache
def _open():
    prefix = Path(shutil.which("spirv-val") or "/usr/bin/spirv-val").parents[1]
    drivers = list(prefix.glob("share/vulkan/icd.d/lvp_icd*.json"))
    if not drivers:
        return None
    os.environ["VK_DRIVER_FILES"] = str(drivers[0])
    for loader in prefix.glob("lib/libvulkan.so.1"):
        ctypes.CDLL(str(loader), ctypes.RTLD_GLOBAL)
    import vulkan as vk

    application = vk.VkApplicationInfo(apiVersion=vk.VK_MAKE_VERSION(1, 3, 0))
    instance = vk.vkCreateInstance(vk.VkInstanceCreateInfo(pApplicationInfo=application), None)
    physical = vk.vkEnumeratePhysicalDevices(instance)[0]
    queues = [vk.VkDeviceQueueCreateInfo(queueCount=1, pQueuePriorities=[1.0])]
    return vk, vk.vkCreateDevice(physical, vk.VkDeviceCreateInfo(pQueueCreateInfos=queues), None)


def run(binary, data, environment="vulkan1.0"):
    """Runs one workgroup with `data` as the buffer at binding 0, and returns that buffer."""
    validate(binary, environment)  # The driver runs an invalid module without complaint.
    vk, device = _open() or pytest.skip("lavapipe is not installed")
    size, storage = len(data), vk.VK_DESCRIPTOR_TYPE_STORAGE_BUFFER
    usage = vk.VK_BUFFER_USAGE_STORAGE_BUFFER_BIT
    buffer = vk.vkCreateBuffer(device, vk.VkBufferCreateInfo(size=size, usage=usage), None)
    memory = vk.vkAllocateMemory(device, vk.VkMemoryAllocateInfo(allocationSize=size), None)
    vk.vkBindBufferMemory(device, buffer, memory, 0)
    mapped = vk.vkMapMemory(device, memory, 0, size, 0)
    mapped[:] = data

    compute = vk.VK_SHADER_STAGE_COMPUTE_BIT
    binding = vk.VkDescriptorSetLayoutBinding(0, storage, 1, compute)
    info = vk.VkDescriptorSetLayoutCreateInfo(pBindings=[binding])
    layouts = [vk.vkCreateDescriptorSetLayout(device, info, None)]
    info = vk.VkDescriptorPoolCreateInfo(
        maxSets=1, pPoolSizes=[vk.VkDescriptorPoolSize(storage, 1)]
    )
    pool = vk.vkCreateDescriptorPool(device, info, None)
    info = vk.VkDescriptorSetAllocateInfo(descriptorPool=pool, pSetLayouts=layouts)
    sets = vk.vkAllocateDescriptorSets(device, info)
    whole = [vk.VkDescriptorBufferInfo(buffer, 0, size)]
    write = vk.VkWriteDescriptorSet(
        dstSet=sets[0], descriptorCount=1, descriptorType=storage, pBufferInfo=whole
    )
    vk.vkUpdateDescriptorSets(device, 1, [write], 0, None)

    info = vk.VkShaderModuleCreateInfo(codeSize=len(binary), pCode=binary)
    module = vk.vkCreateShaderModule(device, info, None)
    stage = vk.VkPipelineShaderStageCreateInfo(stage=compute, module=module, pName="main")
    layout = vk.vkCreatePipelineLayout(
        device, vk.VkPipelineLayoutCreateInfo(pSetLayouts=layouts), None
    )
    info = vk.VkComputePipelineCreateInfo(stage=stage, layout=layout)
    pipeline = vk.vkCreateComputePipelines(device, None, 1, [info], None)[0]
    _dispatch(vk, device, pipeline, layout, sets)
    vk.vkDestroyPipeline(device, pipeline, None)
    return bytes(mapped)


def _dispatch(vk, device, pipeline, layout, sets):
    pool = vk.vkCreateCommandPool(device, vk.VkCommandPoolCreateInfo(), None)
    info = vk.VkCommandBufferAllocateInfo(commandPool=pool, commandBufferCount=1)
    commands = vk.vkAllocateCommandBuffers(device, info)[0]
    point = vk.VK_PIPELINE_BIND_POINT_COMPUTE
    vk.vkBeginCommandBuffer(commands, vk.VkCommandBufferBeginInfo())
    vk.vkCmdBindPipeline(commands, point, pipeline)
    vk.vkCmdBindDescriptorSets(commands, point, layout, 0, 1, sets, 0, None)
    vk.vkCmdDispatch(commands, 1, 1, 1)
    vk.vkEndCommandBuffer(commands)
    fence = vk.vkCreateFence(device, vk.VkFenceCreateInfo(), None)
    queue = vk.vkGetDeviceQueue(device, 0, 0)
    vk.vkQueueSubmit(queue, 1, [vk.VkSubmitInfo(pCommandBuffers=[commands])], fence)
    vk.vkWaitForFences(device, 1, [fence], True, _TEN_SECONDS)
    vk.vkDestroyCommandPool(device, pool, None)
