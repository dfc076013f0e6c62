"""The two cores. Both hold the model on chip and share every part but the FFT and the kernel."""

from amaranth.hdl import ClockDomain, Elaboratable, Module, Mux, Signal

from touchline.fpga.model.design import LANE_BITS, Design
from touchline.fpga.model.packets import REPLY_LANE_BITS, reply_lanes
from touchline.fpga.rtl.correlator import SpectrumCorrelator
from touchline.fpga.rtl.fft import Fft
from touchline.fpga.rtl.gaussian import Gaussian
from touchline.fpga.rtl.ports import Axis, Buffer, Receiver, Sender
from touchline.fpga.rtl.solver import Solver
from touchline.fpga.rtl.words import drive_one, later, new_flow

# The filter core sends a packet's data through its one FFT up to four times, each ending in another unit.
CORRELATE, KERNEL, FILTER, RESPOND = range(4)


class Core(Elaboratable):
    """Replies on `m_axis` to each packet on `s_axis`. Reset abandons a packet but keeps the memories."""

    def __init__(self, design: Design) -> None:
        self.design, self.domain = design, ClockDomain("sync")
        self.domain.clk.name, self.resetn = "aclk", Signal(name="aresetn", init=1)
        self.s_axis = Axis("s_axis", 2 * LANE_BITS)
        self.m_axis = Axis("m_axis", reply_lanes(design) * REPLY_LANE_BITS)

    def ports(self) -> list[Signal]:
        return [self.domain.clk, self.resetn, *vars(self.s_axis).values(), *vars(self.m_axis).values()]

    def elaborate(self, platform: None) -> Module:
        m, out = Module(), self.m_axis
        m.domains.sync = self.domain
        m.d.comb += self.domain.rst.eq(~self.resetn)
        m.submodules.receiver = receiver = Receiver(
            self.design, self.s_axis, out.valid & out.ready & out.last
        )
        m.submodules.buffer = buffer = Buffer(self.design)
        m.submodules.sender = sender = Sender(out, buffer, receiver.wrong_length)
        (self._products if self.design.step == 1 else self._whole_filter)(m, receiver, buffer, sender)
        return m

    def _products(self, m: Module, receiver: Receiver, buffer: Buffer, sender: Sender) -> None:
        design, train, rate, has_kernel = self.design, receiver.train, receiver.rate, receiver.has_kernel
        m.submodules.correlator = correlator = SpectrumCorrelator(
            design, receiver.out.when(~has_kernel), train, rate
        )
        m.submodules.solver = solver = Solver(design, receiver.out.when(has_kernel), train, rate)
        drive_one(m, buffer.source, has_kernel, [correlator.out, solver.out])
        m.d.comb += [
            sender.gap.eq(Mux(has_kernel, 0, correlator.gap)),
            sender.start.eq(buffer.full),
            buffer.replay.eq(buffer.full & ~(has_kernel & train)),
        ]

    def _whole_filter(self, m: Module, receiver: Receiver, buffer: Buffer, sender: Sender) -> None:
        design, train, rate = self.design, receiver.train, receiver.rate
        phase, source = Signal(range(RESPOND + 1)), new_flow(design.word)
        drive_one(m, source, phase, [receiver.out, buffer.out])
        m.submodules.fft = fft = Fft(design, source, halve=later(m, (phase == CORRELATE) | (phase == FILTER)))
        m.submodules.correlator = correlator = SpectrumCorrelator(
            design, fft.out.when(phase == CORRELATE), train, rate
        )
        m.submodules.gaussian = gaussian = Gaussian(design, fft.out.when(phase == KERNEL), correlator.gap)
        m.submodules.solver = solver = Solver(design, fft.out.when(phase == FILTER), train, rate)
        # A phase may refill the buffer that it replays: the FFT's first bin follows its last input.
        drive_one(m, buffer.source, phase, [correlator.out, gaussian.out, solver.out, fft.out])
        is_last = phase == Mux(train, FILTER, RESPOND)
        m.d.comb += [
            sender.start.eq(buffer.full & is_last),
            buffer.replay.eq(buffer.full & ~(is_last & train)),
        ]
        with m.If(buffer.full):
            m.d.sync += phase.eq(Mux(is_last, CORRELATE, phase + 1))
