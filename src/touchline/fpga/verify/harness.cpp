// The host of bench.py, for Verilator. It reads and writes whitespace-separated integers.
// In:  period, (withhold, refuse) x period, then for each exchange: limit, stalls, reset_at, length, beats.
// Out: for each exchange: cycles, length, beats.
#include <cstdint>
#include <iostream>
#include <vector>

#include "Vcore.h"

static void rising_edge(Vcore& core) {
    core.aclk = 1;
    core.eval();
    core.aclk = 0;
}

static bool exchange(Vcore& core, const std::vector<int>& stalls, uint64_t limit, uint64_t reset_at,
                     const std::vector<uint32_t>& beats) {
    std::vector<uint64_t> received;
    size_t sent = 0;
    bool offered = false;
    for (uint64_t cycle = 1; cycle < limit; cycle++) {
        const bool withhold = stalls[2 * cycle % stalls.size()], refuse = stalls[2 * cycle % stalls.size() + 1];
        const bool is_reset = cycle == reset_at;
        offered = sent < beats.size() && (offered || !withhold) && !is_reset;
        core.aresetn = !is_reset;
        core.s_axis_tvalid = offered;
        core.s_axis_tdata = offered ? beats[sent] : cycle;
        core.s_axis_tlast = sent == beats.size() - 1 || !offered;
        core.m_axis_tready = !refuse;
        core.eval();
        if (offered && core.s_axis_tready) sent++, offered = false;
        const bool arrived = core.m_axis_tvalid && !refuse, is_last = core.m_axis_tlast;
        if (arrived) received.push_back(core.m_axis_tdata);
        rising_edge(core);
        if (is_reset || (arrived && is_last)) {
            std::cout << cycle << ' ' << received.size();
            for (uint64_t beat : received) std::cout << ' ' << beat;
            std::cout << '\n';
            return true;
        }
    }
    return false;
}

int main() {
    std::ios::sync_with_stdio(false);
    Vcore core;
    uint64_t period, limit, has_stalls, reset_at, length;
    std::cin >> period;
    std::vector<int> stalls(2 * period), never(2);
    for (int& flag : stalls) std::cin >> flag;
    while (std::cin >> limit >> has_stalls >> reset_at >> length) {
        std::vector<uint32_t> beats(length);
        for (uint32_t& beat : beats) std::cin >> beat;
        if (!exchange(core, has_stalls ? stalls : never, limit, reset_at, beats)) {
            std::cerr << "the core did not reply\n";
            return 1;
        }
    }
}
