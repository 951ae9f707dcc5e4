<?xml version="1.0"?>
<!--
  The built-in set, from Broadwell on. `versions` says which graphics versions an element is for
  (see platforms.tsv); 1202 stands for the chips with the trait whole-eu-events. An equation that
  reads A or PEC counters must start with one: that is how the fixed-function metrics are told from
  those that depend on the set, A7 to A20 and every PEC.
-->
<set symbol_name="Basic" name="Time, EU activity and memory access, with no catalogue"
     hw_config_guid="6b1f0c52-93d7-4e0a-b5a4-70f2c8d31e49">
  <counter symbol_name="GpuTime" name="GPU time"
           mdapi_group="GPU" units="ns" data_type="uint64"
           equation="GPU_TIME 0 READ 1000000000 UMUL $GpuTimestampFrequency UDIV"
           description="Time measured, by the GPU's own clock."/>
  <counter symbol_name="GpuCoreClocks" name="GPU clocks" versions="800-"
           mdapi_group="GPU" units="cycles" data_type="uint64"
           equation="GPU_CLOCK 0 READ"
           description="Cycles of the GPU core clock."/>
  <counter symbol_name="AvgGpuCoreFrequency" name="Average frequency" versions="800-"
           mdapi_group="GPU" units="hz" data_type="uint64"
           equation="$GpuCoreClocks 1000000000 UMUL $GpuTime UDIV"
           description="Core clock cycles for each second measured. Idle time counts, at the idle frequency."/>
  <counter symbol_name="GpuBusy" name="GPU busy" versions="800-1199"
           mdapi_group="GPU" units="percent" data_type="float"
           equation="A 0 READ 100 UMUL $GpuCoreClocks FDIV"
           description="Share of the clock cycles, not of the time, in which the render engine had commands to work on. It runs compute work too; video and copy engines do not count."/>
  <counter symbol_name="GpuBusy" name="GPU busy" versions="1200-1299"
           mdapi_group="GPU" units="percent" data_type="float"
           equation="A 0 READ 100 UMUL $GpuCoreClocks FDIV"
           description="Share of the clock cycles, not of the time, in which a render or compute engine had commands to work on. Video engines are not known to count."/>
  <counter symbol_name="GpuBusy" name="GPU busy" versions="2000-3499"
           mdapi_group="GPU" units="percent" data_type="float"
           equation="PEC 32 READ 100 UMUL $GpuCoreClocks FDIV"
           description="Share of the clock cycles, not of the time, in which a render, compute or copy engine had commands to work on. Video engines are not known to count."/>

  <counter symbol_name="EuActive" name="EUs active" versions="800-1199 1202 1255-1299"
           mdapi_group="EU Array" units="percent" data_type="float"
           equation="A 7 READ $EuCoresTotalCount UDIV 100 UMUL $GpuCoreClocks FDIV"
           description="Share of the cycles in which an EU ran an instruction, averaged over all EUs."/>
  <counter symbol_name="EuStall" name="EUs stalled" versions="800-1199 1202 1255-1299"
           mdapi_group="EU Array" units="percent" data_type="float"
           equation="A 8 READ $EuCoresTotalCount UDIV 100 UMUL $GpuCoreClocks FDIV"
           description="Share of the cycles in which an EU held threads but could run none, averaged over all EUs."/>
  <counter symbol_name="EuThreadOccupancy" name="EU occupancy" versions="1202 1255 1270-1299"
           mdapi_group="EU Array" units="percent" data_type="float"
           equation="A 9 READ 8 UMUL $EuThreadsCount UDIV
                     $EuCoresTotalCount UDIV 100 UMUL $GpuCoreClocks FDIV"
           description="Share of the EUs' thread slots that held a thread."/>
  <counter symbol_name="EuThreadOccupancy" name="EU occupancy" versions="1260"
           mdapi_group="EU Array" units="percent" data_type="float"
           equation="A 16 READ 8 UMUL $EuThreadsCount UDIV
                     $EuCoresTotalCount UDIV 100 UMUL $GpuCoreClocks FDIV"
           description="Share of the EUs' thread slots that held a thread."/>
  <!-- Most of Gen12.0 spreads each EU event over four counters. -->
  <counter symbol_name="EuActive" name="EUs active" versions="1200 1210"
           mdapi_group="EU Array" units="percent" data_type="float"
           equation="A 7 READ A 8 READ UADD A 9 READ UADD A 10 READ UADD
                     $EuCoresTotalCount UDIV 100 UMUL $GpuCoreClocks FDIV"
           description="Share of the cycles in which an EU ran an instruction, averaged over all EUs."/>
  <counter symbol_name="EuStall" name="EUs stalled" versions="1200 1210"
           mdapi_group="EU Array" units="percent" data_type="float"
           equation="A 11 READ A 12 READ UADD A 13 READ UADD A 14 READ UADD
                     $EuCoresTotalCount UDIV 100 UMUL $GpuCoreClocks FDIV"
           description="Share of the cycles in which an EU held threads but could run none, averaged over all EUs."/>
  <counter symbol_name="EuThreadOccupancy" name="EU occupancy" versions="1200 1210"
           mdapi_group="EU Array" units="percent" data_type="float"
           equation="A 15 READ A 16 READ UADD A 17 READ UADD A 18 READ UADD
                     8 UMUL $EuThreadsCount UDIV $EuCoresTotalCount UDIV 100 UMUL $GpuCoreClocks FDIV"
           description="Share of the EUs' thread slots that held a thread."/>

  <counter symbol_name="VsThreads" name="Vertex threads" versions="800-1255 1270-1299"
           mdapi_group="Threads" units="threads" data_type="uint64"
           equation="A 1 READ"
           description="Hardware threads started for vertex shaders."/>
  <counter symbol_name="HsThreads" name="Hull threads" versions="800-1255 1270-1299"
           mdapi_group="Threads" units="threads" data_type="uint64"
           equation="A 2 READ"
           description="Hardware threads started for hull shaders."/>
  <counter symbol_name="DsThreads" name="Domain threads" versions="800-1255 1270-1299"
           mdapi_group="Threads" units="threads" data_type="uint64"
           equation="A 3 READ"
           description="Hardware threads started for domain shaders."/>
  <counter symbol_name="GsThreads" name="Geometry threads" versions="800-1255 1270-1299"
           mdapi_group="Threads" units="threads" data_type="uint64"
           equation="A 5 READ"
           description="Hardware threads started for geometry shaders."/>
  <counter symbol_name="PsThreads" name="Pixel threads" versions="800-1255 1270-1299"
           mdapi_group="Threads" units="threads" data_type="uint64"
           equation="A 6 READ"
           description="Hardware threads started for pixel shaders."/>
  <counter symbol_name="CsThreads" name="Compute threads" versions="800-1299"
           mdapi_group="Threads" units="threads" data_type="uint64"
           equation="A 4 READ"
           description="Hardware threads started for compute shaders and kernels."/>

  <!-- These count blocks of 2x2. -->
  <counter symbol_name="RasterizedPixels" name="Pixels rasterized" versions="800-1255 1270-1299"
           mdapi_group="Pixels" units="pixels" data_type="uint64"
           equation="A 21 READ 4 UMUL"
           description="Pixels that left the rasterizer."/>
  <counter symbol_name="HiDepthTestFails" name="Hierarchical depth rejects" versions="800-1255 1270-1299"
           mdapi_group="Pixels" units="pixels" data_type="uint64"
           equation="A 22 READ 4 UMUL"
           description="Pixels dropped by the coarse depth test."/>
  <counter symbol_name="EarlyDepthTestFails" name="Early depth rejects" versions="800-1255 1270-1299"
           mdapi_group="Pixels" units="pixels" data_type="uint64"
           equation="A 23 READ 4 UMUL"
           description="Pixels dropped by the depth test before shading."/>
  <counter symbol_name="SamplesKilledInPs" name="Discarded in shaders" versions="800-1255 1270-1299"
           mdapi_group="Pixels" units="pixels" data_type="uint64"
           equation="A 24 READ 4 UMUL"
           description="Pixels that a pixel shader discarded."/>
  <counter symbol_name="PixelsFailingPostPsTests" name="Late rejects" versions="800-1255 1270-1299"
           mdapi_group="Pixels" units="pixels" data_type="uint64"
           equation="A 25 READ 4 UMUL"
           description="Pixels shaded and then dropped by the alpha, stencil or depth test."/>
  <counter symbol_name="SamplesWritten" name="Pixels written" versions="800-1255 1270-1299"
           mdapi_group="Pixels" units="pixels" data_type="uint64"
           equation="A 26 READ 4 UMUL"
           description="Pixels or samples stored in render targets."/>
  <counter symbol_name="SamplesBlended" name="Pixels blended" versions="800-1255 1270-1299"
           mdapi_group="Pixels" units="pixels" data_type="uint64"
           equation="A 27 READ 4 UMUL"
           description="Pixels or samples blended into render targets."/>
  <counter symbol_name="SamplerTexels" name="Texels sampled" versions="800-1255 1270-1299"
           mdapi_group="Sampler" units="texels" data_type="uint64"
           equation="A 28 READ 4 UMUL"
           description="Texels asked of the samplers."/>
  <counter symbol_name="SamplerTexelMisses" name="Texel misses" versions="800-1255 1270-1299"
           mdapi_group="Sampler" units="texels" data_type="uint64"
           equation="A 29 READ 4 UMUL"
           description="Texels that were not in a sampler's first-level cache."/>

  <counter symbol_name="SlmBytesRead" name="Shared memory read" versions="800-1210"
           mdapi_group="Shader memory" units="bytes" data_type="uint64"
           equation="A 30 READ 64 UMUL"
           description="Bytes read from shared local memory."/>
  <counter symbol_name="SlmBytesWritten" name="Shared memory written" versions="800-1210"
           mdapi_group="Shader memory" units="bytes" data_type="uint64"
           equation="A 31 READ 64 UMUL"
           description="Bytes written to shared local memory."/>
  <counter symbol_name="SlmReads" name="Shared memory reads" versions="1255-1299"
           mdapi_group="Shader memory" units="messages" data_type="uint64"
           equation="A 30 READ"
           description="Requests to read shared local memory."/>
  <counter symbol_name="SlmWrites" name="Shared memory writes" versions="1255-1299"
           mdapi_group="Shader memory" units="messages" data_type="uint64"
           equation="A 31 READ"
           description="Requests to write shared local memory."/>
  <counter symbol_name="ShaderMemoryAccesses" name="Memory accesses" versions="800-1299"
           mdapi_group="Shader memory" units="messages" data_type="uint64"
           equation="A 32 READ"
           description="Requests from shaders to read or write memory."/>
  <counter symbol_name="ShaderAtomics" name="Atomics" versions="800-1299"
           mdapi_group="Shader memory" units="messages" data_type="uint64"
           equation="A 34 READ"
           description="Atomic memory operations of shaders."/>
  <counter symbol_name="ShaderBarriers" name="Barriers" versions="800-1299"
           mdapi_group="Shader memory" units="messages" data_type="uint64"
           equation="A 35 READ"
           description="Barrier messages that shaders sent."/>

  <!-- From Xe2 on. A slot of a matrix engine lasts two clocks. -->
  <counter symbol_name="EuActive" name="EUs active" versions="2000-3499"
           mdapi_group="EU Array" units="percent" data_type="float"
           equation="PEC 4 READ $EuCoresTotalCount UDIV 100 UMUL $GpuCoreClocks FDIV"
           description="Share of the cycles in which an EU ran an instruction, averaged over all EUs."/>
  <counter symbol_name="EuStall" name="EUs stalled" versions="2000-3499"
           mdapi_group="EU Array" units="percent" data_type="float"
           equation="PEC 23 READ $EuCoresTotalCount UDIV 100 UMUL $GpuCoreClocks FDIV"
           description="Share of the cycles in which an EU held threads but could run none, averaged over all EUs."/>
  <counter symbol_name="EuThreadOccupancy" name="EU occupancy" versions="2000-2999"
           mdapi_group="EU Array" units="percent" data_type="float"
           equation="PEC 8 READ 8 UMUL $EuThreadsCount UDIV
                     $EuCoresTotalCount UDIV 100 UMUL $GpuCoreClocks FDIV"
           description="Share of the EUs' thread slots that held a thread."/>
  <counter symbol_name="EuThreadOccupancy" name="EU occupancy" versions="3000-3499"
           mdapi_group="EU Array" units="percent" data_type="float"
           equation="PEC 24 READ $EuThreadsCount UDIV
                     $EuCoresTotalCount UDIV 100 UMUL $GpuCoreClocks FDIV"
           description="Share of the EUs' thread slots that held a thread."/>
  <counter symbol_name="XVE_INST_EXECUTED_ALU0_ALL_UTILIZATION" name="Floating-point pipe active" versions="2000-3499"
           mdapi_group="EU Array" units="percent" data_type="float"
           equation="PEC 5 READ $EuCoresTotalCount UDIV 100 UMUL $GpuCoreClocks FDIV"
           description="Share of the execution slots of an EU's first pipe that were taken, averaged over all EUs."/>
  <counter symbol_name="XVE_INST_EXECUTED_ALU1_ALL_UTILIZATION" name="Integer and math pipe active" versions="2000-3499"
           mdapi_group="EU Array" units="percent" data_type="float"
           equation="PEC 6 READ $EuCoresTotalCount UDIV 100 UMUL $GpuCoreClocks FDIV"
           description="Share of the execution slots of an EU's second pipe that were taken, averaged over all EUs."/>
  <counter symbol_name="XVE_INST_EXECUTED_ALU2_ALL_UTILIZATION" name="Matrix engines active" versions="2000-2999"
           mdapi_group="EU Array" units="percent" data_type="float"
           equation="PEC 24 READ 2 UMUL $EuCoresTotalCount UDIV 100 UMUL $GpuCoreClocks FDIV"
           description="Share of the cycles in which an EU's matrix engine (XMX) was at work, averaged over all EUs."/>
  <counter symbol_name="XVE_INST_EXECUTED_ALU2_ALL_UTILIZATION" name="Matrix engines active" versions="3000-3499"
           mdapi_group="EU Array" units="percent" data_type="float"
           equation="PEC 25 READ 2 UMUL $EuCoresTotalCount UDIV 100 UMUL $GpuCoreClocks FDIV"
           description="Share of the cycles in which an EU's matrix engine (XMX) was at work, averaged over all EUs."/>
  <counter symbol_name="MemoryBytesRead" name="Memory read" versions="2000-2999"
           mdapi_group="Memory" units="bytes" data_type="uint64"
           equation="PEC 43 READ 2 UMUL"
           description="Bytes that the GPU read from beyond its own caches."/>
  <counter symbol_name="MemoryBytesWritten" name="Memory written" versions="2000-2999"
           mdapi_group="Memory" units="bytes" data_type="uint64"
           equation="PEC 44 READ 2 UMUL"
           description="Bytes that the GPU wrote to beyond its own caches."/>
  <counter symbol_name="MemoryBytesRead" name="Memory read" versions="3000-3499"
           mdapi_group="Memory" units="bytes" data_type="uint64"
           equation="PEC 43 READ"
           description="Bytes that the GPU read from beyond its own caches."/>
  <counter symbol_name="MemoryBytesWritten" name="Memory written" versions="3000-3499"
           mdapi_group="Memory" units="bytes" data_type="uint64"
           equation="PEC 44 READ"
           description="Bytes that the GPU wrote to beyond its own caches."/>

  <!-- Writes that a family's sets have in common. Bit 23 turns a start trigger on. -->
  <register_config type="NOA" versions="1000-1260">
    <register address="0x0d04" value="0x00000200"/>
  </register_config>
  <register_config type="NOA" versions="1200-1210">
    <register address="0x9840" value="0x00000000"/>
  </register_config>
  <register_config type="OA" versions="800-1199">
    <register address="0x2710" value="0x00000000"/>
    <register address="0x2714" value="0x00800000"/>
    <register address="0x2720" value="0x00000000"/>
    <register address="0x2724" value="0x00800000"/>
    <register address="0x2740" value="0x00000000"/>
  </register_config>
  <register_config type="OA" versions="1200-1299">
    <register address="0xd900" value="0x00000000"/>
    <register address="0xd904" value="0x00800000"/>
    <register address="0xd910" value="0x00000000"/>
    <register address="0xd914" value="0x00800000"/>
    <register address="0xd920" value="0x00000000"/>
  </register_config>
  <register_config type="OA" versions="1255-1299">
    <register address="0x2b2c" value="0x00000000"/>
    <register address="0xdc40" value="0x00000000"/>
    <register address="0xdd40" value="0x00000000"/>
  </register_config>

  <!-- The events that A7 to A20 count, two to a register. -->
  <register_config type="FLEX" versions="800-1199">
    <register address="0xe458" value="0x00005004"/>
    <register address="0xe558" value="0x00010003"/>
    <register address="0xe658" value="0x00012011"/>
  </register_config>
  <register_config type="FLEX" versions="800-900">
    <register address="0xe758" value="0x00015014"/>
  </register_config>
  <register_config type="FLEX" versions="800-1000">
    <register address="0xe45c" value="0x00051050"/>
    <register address="0xe55c" value="0x00053052"/>
  </register_config>
  <register_config type="FLEX" versions="800">
    <register address="0xe65c" value="0x00055054"/>
  </register_config>
  <register_config type="FLEX" versions="900-1000">
    <register address="0xe65c" value="0x00222222"/>
  </register_config>
  <register_config type="FLEX" versions="1100">
    <register address="0xe758" value="0x00051050"/>
    <register address="0xe45c" value="0x00000052"/>
    <register address="0xe65c" value="0xffffffff"/>
  </register_config>
  <register_config type="FLEX" versions="1200 1210">
    <register address="0xe458" value="0x00804704"/>
    <register address="0xe558" value="0x00a04904"/>
    <register address="0xe658" value="0x00805705"/>
    <register address="0xe758" value="0x00a05905"/>
    <register address="0xe45c" value="0x00808708"/>
    <register address="0xe55c" value="0x00a08908"/>
    <register address="0xe65c" value="0xffffffff"/>
  </register_config>
  <register_config type="FLEX" versions="1202">
    <register address="0xe458" value="0x00005004"/>
    <register address="0xe558" value="0x00000008"/>
    <register address="0xe65c" value="0xffffffff"/>
  </register_config>
  <register_config type="FLEX" versions="1255 1270-1299">
    <register address="0xe458" value="0x00005004"/>
    <register address="0xe558" value="0x00003008"/>
    <register address="0xe658" value="0x00011010"/>
    <register address="0xe758" value="0x00050012"/>
    <register address="0xe45c" value="0x00052051"/>
  </register_config>
  <register_config type="FLEX" versions="1260">
    <register address="0xe458" value="0x00005004"/>
    <register address="0xe558" value="0x00001000"/>
    <register address="0xe658" value="0x00001002"/>
    <register address="0xe758" value="0x0000a009"/>
    <register address="0xe45c" value="0x00008003"/>
  </register_config>

  <!--
    From Xe2 on each counter has a 64-bit select register, and from PEC 32 on three. The counters
    are those that Intel's ComputeBasic uses for the same events.
  -->
  <register_config type="OA" versions="2000-3499">
    <!-- PEC 4: active -->
    <register address="0x13020" value="0x00000605"/>
    <register address="0x13024" value="0x00000000"/>
    <!-- PEC 5 and 6: the two vector pipes -->
    <register address="0x13028" value="0x0000060f"/>
    <register address="0x1302c" value="0x00000000"/>
    <register address="0x13030" value="0x00000603"/>
    <register address="0x13034" value="0x00000000"/>
    <!-- PEC 23: stalled -->
    <register address="0x130b8" value="0x00000606"/>
    <register address="0x130bc" value="0x00000000"/>
    <!-- PEC 32: busy -->
    <register address="0x13300" value="0x00005a00"/>
    <register address="0x13304" value="0x00000000"/>
    <register address="0x13500" value="0x00005a00"/>
    <register address="0x13504" value="0x00000000"/>
    <register address="0x13700" value="0x00005a00"/>
    <register address="0x13704" value="0x00000000"/>
    <!-- PEC 43: memory read -->
    <register address="0x13358" value="0x00005e0a"/>
    <register address="0x1335c" value="0x00000000"/>
    <register address="0x13558" value="0x00005e0a"/>
    <register address="0x1355c" value="0x00000000"/>
    <register address="0x13758" value="0x00005e0a"/>
    <register address="0x1375c" value="0x00000000"/>
    <!-- PEC 44: memory written -->
    <register address="0x13360" value="0x00005e0b"/>
    <register address="0x13364" value="0x00000000"/>
    <register address="0x13560" value="0x00005e0b"/>
    <register address="0x13564" value="0x00000000"/>
    <register address="0x13760" value="0x00005e0b"/>
    <register address="0x13764" value="0x00000000"/>
  </register_config>
  <register_config type="OA" versions="2000-2999">
    <!-- PEC 8: occupancy -->
    <register address="0x13040" value="0x00000604"/>
    <register address="0x13044" value="0x00000000"/>
    <!-- PEC 24: matrix engines -->
    <register address="0x130c0" value="0x00000614"/>
    <register address="0x130c4" value="0x00000000"/>
  </register_config>
  <register_config type="OA" versions="3000-3499">
    <!-- PEC 24: occupancy -->
    <register address="0x130c0" value="0x00000604"/>
    <register address="0x130c4" value="0x00000000"/>
    <!-- PEC 25: matrix engines -->
    <register address="0x130c8" value="0x00000614"/>
    <register address="0x130cc" value="0x00000000"/>
  </register_config>
</set>
