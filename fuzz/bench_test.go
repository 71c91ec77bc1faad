package fuzz_test

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/prepcheck/prepcheck/aotprep"
	"github.com/prepcheck/prepcheck/check"
)

// cpuTime runs a command, and returns the CPU time that it took.
func cpuTime(b *testing.B, name string, args ...string) time.Duration {
	b.Helper()
	process := exec.Command(name, args...)
	if output, err := process.CombinedOutput(); err != nil {
		b.Fatalf("%s: %v\n%s", name, err, output)
	}
	return process.ProcessState.UserTime() + process.ProcessState.SystemTime()
}

// BenchmarkAgainstBinaryen compares programs per CPU-second with Binaryen's
// fuzzer on inputs of 4,096 random bytes. The two take turns, as whole processes.
func BenchmarkAgainstBinaryen(b *testing.B) {
	if _, err := exec.LookPath("wasm-opt"); err != nil {
		b.Skip("no wasm-opt on the PATH")
	}
	dir := b.TempDir()
	prepcheck, input := filepath.Join(dir, "prepcheck"), filepath.Join(dir, "bytes")
	cpuTime(b, "go", "build", "-o", prepcheck, "../cmd/prepcheck")
	const peerPrograms = 100
	for engine, programs := range map[string]int{"wasm": 2048, "interp": 8192} {
		b.Run(engine, func(b *testing.B) {
			random, rounds := rand.NewChaCha8([32]byte{}), 0
			var ours, peer time.Duration
			for ; b.Loop(); rounds++ {
				ours += cpuTime(b, prepcheck, "fuzz", "--jobs", "1", "--engine", engine, "--count", strconv.Itoa(programs), "--seed", strconv.Itoa(rounds))
				for range peerPrograms {
					bytes := make([]byte, 4096)
					_, _ = random.Read(bytes)
					if err := os.WriteFile(input, bytes, 0o666); err != nil {
						b.Fatal(err)
					}
					peer += cpuTime(b, "wasm-opt", input, "-ttf", "--fuzz-exec", "-O3")
				}
			}
			ourRate, peerRate := float64(rounds*programs)/ours.Seconds(), float64(rounds*peerPrograms)/peer.Seconds()
			b.ReportMetric(ourRate, "programs/cpu-s")
			b.ReportMetric(peerRate, "binaryen/cpu-s")
			b.ReportMetric(ourRate/peerRate, "times")
		})
	}
}

// BenchmarkCampaign is for profiling a campaign on the interpreter.
func BenchmarkCampaign(b *testing.B) {
	c := campaign(aotprep.Optimizer{}, uint64(b.N))
	c.Checker.Checks, c.Jobs = check.DefaultChecks, 1
	b.ReportAllocs()
	if _, err := c.Run(b.Context()); err != nil {
		b.Fatal(err)
	}
}
