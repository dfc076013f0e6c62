"""The three cores. All hold the model on chip, and each has every arithmetic unit of the one before."""

from itertools import pairwise

from amaranth.hdl import ClockDomain, Elaboratable, Module, Mux, Signal, Value
from amaranth.lib.wiring import Component, connect

from touchline.fpga.model.design import GUARD_BITS, LANE_BITS, Design
from touchline.fpga.model.packets import REPLY_LANE_BITS, reply_lanes
from touchline.fpga.model.pixel_design import PixelDesign
from touchline.fpga.rtl.correlator import SpectrumCorrelator
from touchline.fpga.rtl.fft import Fft
from touchline.fpga.rtl.gaussian import Gaussian
from touchline.fpga.rtl.gradients import Gradients
from touchline.fpga.rtl.histograms import Histograms
from touchline.fpga.rtl.measures import Measures
from touchline.fpga.rtl.normaliser import Normaliser, Planes
from touchline.fpga.rtl.pixel_ports import ReplySender, WindowReceiver
from touchline.fpga.rtl.ports import Axis, Buffer, Receiver, Sender
from touchline.fpga.rtl.resampler import Resampler
from touchline.fpga.rtl.solver import Solver
from touchline.fpga.rtl.words import Port, emit, feed_one, later, relayed, samples

# A packet's data passes through the one FFT up to four times, each ending in another unit.
CORRELATE, KERNEL, FILTER, RESPOND = range(4)


class Core(Elaboratable):
    """Replies on `m_axis` to each packet on `s_axis`. Reset abandons a packet but keeps the memories."""

    def __init__(self, design: Design) -> None:
        self.design, self.domain = design, ClockDomain("sync")
        self.domain.clk.name, self.resetn = "aclk", Signal(name="aresetn", init=1)
        has_keep = isinstance(design, PixelDesign)
        self.s_axis = Axis("s_axis", 2 * LANE_BITS, has_keep)
        self.m_axis = Axis("m_axis", reply_lanes(design) * REPLY_LANE_BITS, has_keep)

    def ports(self) -> list[Signal]:
        return [self.domain.clk, self.resetn, *vars(self.s_axis).values(), *vars(self.m_axis).values()]

    def elaborate(self, platform: None) -> Module:
        m, design, out = Module(), self.design, self.m_axis
        m.domains.sync = self.domain
        m.d.comb += self.domain.rst.eq(~self.resetn)
        m.submodules.buffer = buffer = Buffer(design)
        is_answered = out.valid & out.ready & out.last
        if isinstance(design, PixelDesign):
            self._pixels(m, design, buffer, is_answered)
            return m
        m.submodules.receiver = receiver = Receiver(design, self.s_axis, is_answered)
        m.submodules.sender = sender = Sender(out, buffer, receiver.wrong_length)
        if design.step == 1:
            self._products(m, receiver, buffer, sender)
        else:
            m.d.comb += sender.start.eq(self._filter(m, receiver.out, receiver.train, receiver.rate, buffer))
        return m

    def _learners(self, m: Module, train: Value, rate: Value) -> tuple[SpectrumCorrelator, Solver]:
        m.submodules.correlator = correlator = SpectrumCorrelator(self.design)
        m.submodules.solver = solver = Solver(self.design)
        for name, unit in (("correlator", correlator), ("solver", solver)):
            train = later(m, f"{name}_trains", train, self.design.deep)
            rate = later(m, f"{name}_rate", rate, self.design.deep)
            m.d.comb += [unit.train.eq(train), unit.rate.eq(rate)]
        return correlator, solver

    def _products(self, m: Module, receiver: Receiver, buffer: Buffer, sender: Sender) -> None:
        train, has_kernel = receiver.train, receiver.has_kernel
        correlator, solver = self._learners(m, train, receiver.rate)
        connect(m, relayed(m, "spectra", receiver.out, 0, ~has_kernel), correlator.source)
        connect(m, relayed(m, "kernel", receiver.out, 0, has_kernel), solver.source)
        feed_one(m, "to_buffer", buffer.source, has_kernel, [correlator.out, solver.out])
        m.d.comb += [
            sender.gap.eq(Mux(has_kernel, 0, correlator.gap)),
            sender.start.eq(buffer.full),
            buffer.replay.eq(buffer.full & ~(has_kernel & train)),
        ]

    def _filter(self, m: Module, features: Port, train: Value, rate: Value, buffer: Buffer) -> Value:
        """Returns a flag for the cycle in which it is done. After a detection, the buffer replays the response."""
        phase = Signal(range(RESPOND + 1))
        hop = int(self.design.deep)  # a cycle to cross the chip
        m.submodules.fft = fft = Fft(self.design)
        m.submodules.gaussian = gaussian = Gaussian(self.design)
        correlator, solver = self._learners(m, train, rate)
        feed_one(m, "to_fft", fft.source, phase, [features, relayed(m, "replayed", buffer.out, hop)])
        for unit, turn in ((correlator, CORRELATE), (gaussian, KERNEL), (solver, FILTER)):
            connect(m, relayed(m, f"phase_{turn}", fft.out, hop, phase == turn), unit.source)
        # A phase may refill the buffer that it replays: the FFT's first bin follows its last input.
        feed_one(m, "to_buffer", buffer.source, phase, [correlator.out, gaussian.out, solver.out, fft.out])
        is_last = phase == Mux(train, FILTER, RESPOND)
        m.d.comb += [
            fft.halve.eq(later(m, "halve", (phase == CORRELATE) | (phase == FILTER))),
            gaussian.gap.eq(correlator.gap),
            buffer.replay.eq(buffer.full & ~(is_last & train)),
        ]
        with m.If(buffer.full):
            m.d.sync += phase.eq(Mux(is_last, CORRELATE, phase + 1))
        return buffer.full & is_last

    def _pixels(self, m: Module, design: PixelDesign, buffer: Buffer, is_answered: Value) -> None:
        m.submodules.receiver = receiver = WindowReceiver(design)
        m.submodules.resampler = resampler = Resampler(design)
        m.submodules.gradients = gradients = Gradients(design)
        m.submodules.histograms = histograms = Histograms(design)
        m.submodules.normaliser = normaliser = Normaliser(design)
        m.submodules.planes = planes = Planes(design)
        m.submodules.measures = measures = Measures(design)
        m.submodules.sender = sender = ReplySender(design)
        self.s_axis.into(m, receiver.source)
        self.m_axis.out_of(m, sender.out)
        connect(m, receiver.window, resampler.window)
        chain: list[Component] = [resampler, gradients, histograms, normaliser, planes]
        for before, after in pairwise(chain):
            connect(m, before.out, after.source)

        features = samples(design.word).create()
        real, imag = planes.out.p.real, planes.out.p.imag
        emit(
            m, features, planes.out.valid, real=real.shift_left(GUARD_BITS), imag=imag.shift_left(GUARD_BITS)
        )
        has_edges = Signal()
        is_filtered = Signal()
        is_measured = Signal()
        rate = later(m, "rate", Mux(has_edges, receiver.rate, 0))  # A blank window has nothing to teach.
        is_done = self._filter(m, features, receiver.train, rate, buffer)
        m.d.sync += [
            has_edges.eq(has_edges | gradients.out.valid & gradients.out.p.magnitude.any()),
            is_filtered.eq(is_filtered | is_done),
            is_measured.eq(is_measured | measures.out.valid),
        ]
        with m.If(receiver.release):
            m.d.sync += [has_edges.eq(0), is_filtered.eq(0), is_measured.eq(0)]
        m.d.sync += receiver.release.eq(is_answered)
        m.d.comb += [
            buffer.ready.eq(1),
            measures.source.valid.eq(buffer.out.valid & is_filtered),
            measures.source.p.response.eq(buffer.out.p.real),
            sender.reading.eq(Mux(is_measured & has_edges, measures.out.payload, 0)),
            sender.wrong_length.eq(receiver.wrong_length),
            sender.is_blank.eq(~has_edges),
            sender.is_due.eq(receiver.has_ended & Mux(receiver.train, is_filtered, is_measured)),
        ]
