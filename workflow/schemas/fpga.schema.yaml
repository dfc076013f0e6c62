description: The cores that are simulated and synthesised, and what is assumed of a board.
type: object
additionalProperties: false
required: [dataset, cells, bits, simulator, simulated_frames, corner_cells, timed_frames, assumed]
properties:
  dataset: {type: string, description: Its first clip is simulated; all its clips are timed.}
  cells: {enum: [8, 16, 32, 64], description: The side of the feature map.}
  bits: {type: integer, minimum: 4, maximum: 16, description: The length of an input word.}
  simulator: {enum: [llvm, verilator, amaranth], description: Verilator runs the exported Verilog but must be installed.}
  simulated_frames: {type: integer, minimum: 1, description: "After the first, which only trains."}
  corner_cells: {enum: [4, 8, 16, 32, 64], description: The side of the core that runs the corner cases.}
  timed_frames: {type: integer, minimum: 2, description: Of each clip.}
  assumed:
    type: object
    additionalProperties: false
    required: [clock_mhz, transfer_us, board_slowdown]
    properties:
      clock_mhz: {type: number, exclusiveMinimum: 0}
      transfer_us: {type: number, minimum: 0, description: To start the DMA and notice its end; once a packet.}
      board_slowdown: {type: number, exclusiveMinimum: 0, description: How many times slower the board's CPU is.}
