package fuzz_test

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/prepcheck/prepcheck/aotprep"
	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/report"
)

// cpuTime runs a command, and returns the CPU time that it took.
func cpuTime(b *testing.B, name string, args ...string) time.Duration {
	b.Helper()
	process := exec.Command(name, args...)
	output, err := process.CombinedOutput()
	if err != nil {
		b.Fatalf("%s: %v\n%s", name, err, output)
	}
	return process.ProcessState.UserTime() + process.ProcessState.SystemTime()
}

// BenchmarkAgainstBinaryen compares programs per CPU-second with Binaryen's
// fuzzer on inputs of 4,096 random bytes. The two take turns, as whole processes.
func BenchmarkAgainstBinaryen(b *testing.B) {
	_, err := exec.LookPath("wasm-opt")
	if err != nil {
		b.Skip("no wasm-opt on the PATH")
	}
	dir := b.TempDir()
	prepcheck, input := filepath.Join(dir, "prepcheck"), filepath.Join(dir, "bytes")
	cpuTime(b, "go", "build", "-o", prepcheck, "../cmd/prepcheck")
	const peerPrograms, usualSize = 100, 350
	for engine, programs := range map[string]int{"wasm": 2048, "interp": 8192} {
		b.Run(engine, func(b *testing.B) {
			random, rounds := rand.NewChaCha8([32]byte{}), 0
			var ours, peer time.Duration
			instructions := 0
			for ; b.Loop(); rounds++ {
				args := []string{"fuzz", "--count", strconv.Itoa(programs), "--seed", strconv.Itoa(rounds)}
				ours += cpuTime(b, prepcheck, append(args, "--jobs", "1", "--engine", engine)...)
				instructions += instructionsIn(b, prepcheck, args)
				for range peerPrograms {
					bytes := make([]byte, 4096)
					_, _ = random.Read(bytes)
					err := os.WriteFile(input, bytes, 0o666)
					if err != nil {
						b.Fatal(err)
					}
					peer += cpuTime(b, "wasm-opt", input, "-ttf", "--fuzz-exec", "-O3")
				}
			}
			ourRate, peerRate := float64(instructions)/usualSize/ours.Seconds(), float64(rounds*peerPrograms)/peer.Seconds()
			b.ReportMetric(ourRate, "programs/cpu-s")
			b.ReportMetric(peerRate, "binaryen/cpu-s")
			b.ReportMetric(ourRate/peerRate, "times")
		})
	}
}

// instructionsIn counts those of a campaign's programs, in a run of its own, as counting takes time.
func instructionsIn(b *testing.B, prepcheck string, args []string) int {
	output, err := exec.Command(prepcheck, append(args, "--engine", "interp", "--stats", "--json")...).Output()
	var r report.Report
	if err == nil {
		err = json.Unmarshal(output, &r)
	}
	if err != nil {
		b.Fatal(err)
	}
	return r.Stats.Instructions
}

// BenchmarkCampaign is for profiling a campaign on the interpreter.
func BenchmarkCampaign(b *testing.B) {
	c := campaign(aotprep.Optimizer{}, uint64(b.N))
	c.Checker.Checks, c.Jobs = check.DefaultChecks, 1
	b.ReportAllocs()
	_, err := c.Run(b.Context())
	if err != nil {
		b.Fatal(err)
	}
}
