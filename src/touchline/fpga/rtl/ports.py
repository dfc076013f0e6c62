"""AXI4-Stream in and out, and the plane buffer that lets everything between them run without stalls."""

from amaranth.hdl import Cat, Elaboratable, Module, Mux, Signal, Value
from amaranth.lib.wiring import Component, In, Out

from touchline.fpga.model.design import LANE_BITS, RATE_BITS, Design, Format
from touchline.fpga.model.packets import (
    KERNEL,
    RATE_POSITION,
    REPLY_LANE_BITS,
    TRAIN,
    WRONG_LENGTH,
    payload_length,
)
from touchline.fpga.rtl.memories import memory, read, write
from touchline.fpga.rtl.words import Port, counter, halves, held, samples


class Axis:
    """The signals of one AXI4-Stream port, named so that Vivado recognises it."""

    def __init__(self, name: str, bits: int, has_keep: bool) -> None:
        self.data = Signal(bits, name=f"{name}_tdata")
        self.valid, self.ready, self.last = (
            Signal(name=f"{name}_t{part}") for part in ("valid", "ready", "last")
        )
        if has_keep:
            self.keep = Signal(bits // 8, name=f"{name}_tkeep")

    def into(self, m: Module, sink: Port) -> None:
        """Packets are whole beats, so `keep` is not read."""
        m.d.comb += [sink.valid.eq(self.valid), sink.p.data.eq(self.data), sink.p.last.eq(self.last)]
        m.d.comb += self.ready.eq(sink.ready)

    def out_of(self, m: Module, source: Port) -> None:
        m.d.comb += [self.valid.eq(source.valid), self.data.eq(source.p.data), self.last.eq(source.p.last)]
        m.d.comb += [source.ready.eq(self.ready), self.keep.eq(-1)]


class Receiver(Elaboratable):
    """Reads a packet, and no other until `done`. It always emits a payload of the right length."""

    def __init__(self, design: Design, port: Axis, done: Value) -> None:
        self.design, self.port, self.done = design, port, done
        self.train = Signal()
        self.has_kernel = Signal()
        self.wrong_length = Signal()
        self.rate = Signal(RATE_BITS + 1)
        self.out = samples(design.word).create()

    def elaborate(self, platform: None) -> Module:
        m, design, port = Module(), self.design, self.port
        busy = Signal()
        ended = Signal()
        remaining = Signal(range(payload_length(design, 0)))
        with m.If(self.done):
            m.d.sync += busy.eq(0)
        m.d.sync += self.out.valid.eq(0)
        is_taken = Signal()
        for lane, part in enumerate(("real", "imag")):
            m.d.comb += self.out.p[part].eq(held(m, part, Mux(ended, 0, self._widened(lane)), is_taken))
        with m.FSM():
            with m.State("header"):
                m.d.comb += port.ready.eq(~busy)
                with m.If(port.valid & ~busy):
                    rate = port.data[RATE_POSITION:]
                    has_kernel = (port.data & KERNEL).any() & (design.step == 1)
                    m.d.sync += [
                        self.train.eq((port.data & TRAIN).any()),
                        self.has_kernel.eq(has_kernel),
                        self.rate.eq(Mux(rate[-1], 1 << RATE_BITS, rate)),
                        remaining.eq(Mux(has_kernel, design.cells, payload_length(design, 0)) - 1),
                        ended.eq(port.last),
                        busy.eq(1),
                    ]
                    m.next = "payload"
            with m.State("payload"):
                m.d.comb += port.ready.eq(~ended)
                with m.If(port.valid | ended):
                    m.d.comb += is_taken.eq(1)
                    m.d.sync += self.out.valid.eq(1)
                    m.d.sync += [remaining.eq(remaining - 1), ended.eq(ended | port.last)]
                    with m.If(remaining == 0):
                        m.d.sync += self.wrong_length.eq(ended | ~port.last)
                        m.next = "header"
                        with m.If(~ended & ~port.last):
                            # The last sample waits, so that no reply starts before its packet has ended.
                            m.d.sync += self.out.valid.eq(0)
                            m.next = "excess"
            with m.State("excess"):
                m.d.comb += port.ready.eq(1)
                with m.If(port.valid & port.last):
                    m.d.sync += self.out.valid.eq(1)
                    m.next = "header"
        return m

    def _widened(self, lane: int) -> Value:
        design = self.design

        def convert(outer: Format, inner: Format) -> Value:
            code = self.port.data.word_select(lane, LANE_BITS)[: design.bits].as_signed()
            return code.shift_left(inner.fraction - outer.fraction)

        as_kernel = convert(design.kernel_input, design.correlation)
        return Mux(self.has_kernel, as_kernel, convert(design.plane_input, design.spectrum))


class Buffer(Component):
    """Stores a plane, in natural order after the filter core's FFT. `replay` emits it, whenever `ready`."""

    def __init__(self, design: Design) -> None:
        self.design, plane = design, samples(design.word)
        ports = {"source": In(plane), "full": Out(1), "replay": In(1), "replaying": Out(1), "ready": In(1)}
        super().__init__(ports | {"out": Out(plane)})

    def elaborate(self, platform: None) -> Module:
        m, design, source = Module(), self.design, self.source
        plane = memory(m, "plane", 2 * design.word, design.cells)
        stored = counter(m, "stored", design.cells, source.valid)
        col, row = halves(stored)
        address = Cat(col[::-1], row[::-1]) if design.step == 2 else stored
        write(m, plane, address, source.payload, source.valid)
        m.d.sync += self.full.eq(source.valid & stored.all())

        position = counter(m, "position", design.cells, self.replaying & self.ready)
        m.d.comb += self.out.payload.eq(read(m, plane, position, self.ready))
        with m.If(self.ready):
            m.d.sync += [
                self.out.valid.eq(self.replaying),
                self.replaying.eq(self.replaying & ~position.all()),
            ]
        with m.If(self.replay):
            m.d.sync += self.replaying.eq(1)
        return m


class Sender(Elaboratable):
    """From `start`, sends whatever the buffer replays and then a trailer."""

    def __init__(self, port: Axis, buffer: Buffer, wrong_length: Value) -> None:
        self.port, self.buffer, self.wrong_length = port, buffer, wrong_length
        self.gap = Signal(buffer.out.p.imag.shape())
        self.start = Signal()
        self.sending = Signal()

    def elaborate(self, platform: None) -> Module:
        m, port, buffer = Module(), self.port, self.buffer
        m.d.comb += buffer.ready.eq(~port.valid | port.ready)
        with m.If(buffer.ready):
            is_trailer = ~buffer.replaying & ~buffer.out.valid
            m.d.sync += [
                port.valid.eq(self.sending & (buffer.out.valid | is_trailer)),
                port.last.eq(is_trailer),
            ]
            status = Mux(self.wrong_length, WRONG_LENGTH, 0)
            lanes = Mux(is_trailer, status, buffer.out.p.real), Mux(is_trailer, self.gap, buffer.out.p.imag)
            for index in range(len(port.data) // REPLY_LANE_BITS):
                m.d.sync += port.data.word_select(index, REPLY_LANE_BITS).eq(lanes[index])
            with m.If(is_trailer):
                m.d.sync += self.sending.eq(0)
        with m.If(self.start):
            m.d.sync += self.sending.eq(1)
        return m
