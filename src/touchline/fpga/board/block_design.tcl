# Builds a PYNQ-Z2 overlay of Touchline's pixel core. UNTRIED: this script has never been run in Vivado.
#
#   vivado -mode batch -source block_design.tcl -tclargs kcf_pixels.v
#
# It needs the PYNQ-Z2's board files, and leaves kcf.bit and kcf.hwh in the present folder.

if {[llength $argv] != 1} {
    error "give the core's Verilog file after -tclargs"
}
set board [lindex [get_board_parts -quiet -latest_file_version *:pynq-z2:*] 0]
if {$board eq ""} {
    error "Vivado does not know the PYNQ-Z2; install its board files"
}

create_project kcf kcf_project -part xc7z020clg400-1
set_property board_part $board [current_project]
add_files -norecurse [file normalize [lindex $argv 0]]
update_compile_order -fileset sources_1
create_bd_design kcf

create_bd_cell -type ip -vlnv xilinx.com:ip:processing_system7:5.5 zynq
apply_bd_automation -rule xilinx.com:bd_rule:processing_system7 \
    -config {make_external "FIXED_IO, DDR" apply_board_preset "1"} [get_bd_cells zynq]
set_property -dict {
    CONFIG.PCW_USE_M_AXI_GP0 1
    CONFIG.PCW_USE_S_AXI_HP0 1
    CONFIG.PCW_FPGA0_PERIPHERAL_FREQMHZ 100
} [get_bd_cells zynq]

# The driver finds the DMA by this name. The longest packet, for 64 cells a side, has 262,168 bytes.
create_bd_cell -type ip -vlnv xilinx.com:ip:axi_dma:7.1 dma
set_property -dict {
    CONFIG.c_include_sg 0
    CONFIG.c_sg_include_stscntrl_strm 0
    CONFIG.c_sg_length_width 19
    CONFIG.c_m_axis_mm2s_tdata_width 32
    CONFIG.c_mm2s_burst_size 16
} [get_bd_cells dma]

create_bd_cell -type module -reference kcf_pixels core
connect_bd_intf_net [get_bd_intf_pins dma/M_AXIS_MM2S] [get_bd_intf_pins core/s_axis]
connect_bd_intf_net [get_bd_intf_pins core/m_axis] [get_bd_intf_pins dma/S_AXIS_S2MM]

# One clock and one reset serve everything.
create_bd_cell -type ip -vlnv xilinx.com:ip:proc_sys_reset:5.0 reset
foreach {name masters} {control 1 memory 2} {
    create_bd_cell -type ip -vlnv xilinx.com:ip:smartconnect:1.0 $name
    set_property -dict [list CONFIG.NUM_SI $masters CONFIG.NUM_MI 1] [get_bd_cells $name]
}
foreach {from to} {
    zynq/M_AXI_GP0 control/S00_AXI
    control/M00_AXI dma/S_AXI_LITE
    dma/M_AXI_MM2S memory/S00_AXI
    dma/M_AXI_S2MM memory/S01_AXI
    memory/M00_AXI zynq/S_AXI_HP0
} {
    connect_bd_intf_net [get_bd_intf_pins $from] [get_bd_intf_pins $to]
}
connect_bd_net [get_bd_pins zynq/FCLK_CLK0] [get_bd_pins {
    zynq/M_AXI_GP0_ACLK zynq/S_AXI_HP0_ACLK reset/slowest_sync_clk control/aclk memory/aclk
    dma/s_axi_lite_aclk dma/m_axi_mm2s_aclk dma/m_axi_s2mm_aclk core/aclk
}]
connect_bd_net [get_bd_pins zynq/FCLK_RESET0_N] [get_bd_pins reset/ext_reset_in]
connect_bd_net [get_bd_pins reset/peripheral_aresetn] [get_bd_pins {
    control/aresetn memory/aresetn dma/axi_resetn core/aresetn
}]
assign_bd_address
validate_bd_design
save_bd_design

add_files -norecurse [make_wrapper -files [get_files kcf.bd] -top]
set_property top kcf_wrapper [current_fileset]
launch_runs impl_1 -to_step write_bitstream
wait_on_run impl_1
if {[get_property PROGRESS [get_runs impl_1]] ne "100%"} {
    error "the implementation failed; its logs are in kcf_project/kcf.runs"
}
if {[get_property STATS.WNS [get_runs impl_1]] < 0} {
    error "the design misses 100 MHz; lower PCW_FPGA0_PERIPHERAL_FREQMHZ in this script"
}

# PYNQ reads the design's blocks from the .hwh file of the bitstream's name.
file copy -force kcf_project/kcf.runs/impl_1/kcf_wrapper.bit kcf.bit
file copy -force [lindex [glob kcf_project/kcf.*/sources_1/bd/kcf/hw_handoff/kcf.hwh] 0] kcf.hwh
