package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/mir"
)

// install builds the command, and makes an empty folder the current one.
func install(b *testing.B) {
	bin := b.TempDir()
	output, err := exec.Command("go", "build", "-o", bin, ".").CombinedOutput()
	if err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	b.Setenv("PATH", bin+string(filepath.ListSeparator)+os.Getenv("PATH"))
	b.Chdir(b.TempDir())
}

func save(b *testing.B, name string, m *mir.Module) {
	err := os.WriteFile(name, m.Respelt(mir.UnifiedCalls).SourceJSON(), 0o666)
	if err != nil {
		b.Fatal(err)
	}
}

// timeCommand times a line of the shell, which may find something, or leave a function unproved, but must not fail otherwise.
func timeCommand(b *testing.B, name, line string) {
	b.Run(name, func(b *testing.B) {
		// On Linux a child's peak starts at its parent's, so that is reset.
		debug.FreeOSMemory()
		_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)
		var peak int64
		for b.Loop() {
			process := exec.Command("sh", "-c", "exec prepcheck "+line)
			var stderr strings.Builder
			process.Stderr = &stderr
			var exited *exec.ExitError
			err := process.Run()
			mayStayOpen := strings.HasPrefix(line, "prove") || strings.HasPrefix(line, "check")
			gaveVerdict := errors.As(err, &exited) && exited.ExitCode() != 2 && (exited.ExitCode() != 3 || mayStayOpen)
			if err != nil && !gaveVerdict {
				b.Fatalf("%v\n%s", err, &stderr)
			}
			peak = max(peak, process.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
		}
		if runtime.GOOS == "linux" { // which counts in KiB
			peak <<= 10
		}
		b.ReportMetric(float64(peak>>20), "peak-MB")
	})
}

// BenchmarkFiles times the commands that take a file, as whole processes: on a
// compiler's file, and on each shape at 10,000 and 100,000 instructions.
func BenchmarkFiles(b *testing.B) {
	install(b)
	timeAll := func(input string, m *mir.Module) {
		save(b, "in.json", m)
		for _, command := range [][2]string{
			{"run", "run"}, {"run-wasm", "run --engine wasm"}, {"opt", "opt"}, {"explain", "explain"}, {"check", "check"},
			{"prove", "prove"}, {"shrink", "shrink --test 'grep -q push'"}, {"build", "build -o program"},
		} {
			timeCommand(b, command[0]+"/"+input, command[1]+" in.json")
		}
	}
	timeAll("sieve", corpus.Named("programs/sieve").Module())
	for name, build := range largeModules {
		for _, size := range []int{10_000, 100_000} {
			timeAll(fmt.Sprint(name, "-", size), build(size))
		}
	}
}

// BenchmarkSource times the commands that take source, on generated programs of about 25, 500 and 6,000 lines.
func BenchmarkSource(b *testing.B) {
	install(b)
	for _, size := range []string{"330", "10000", "100000"} {
		timeCommand(b, "gen/"+size, "gen --source --size "+size+" > in.hako")
		for _, command := range []string{"run", "opt", "explain", "check", "prove"} {
			timeCommand(b, command+"/"+size, command+" in.hako")
		}
	}
}

// BenchmarkCommands times the other commands.
func BenchmarkCommands(b *testing.B) {
	install(b)
	err := os.WriteFile("same.hako", []byte("static box Same { run(json) { return json } }"), 0o666)
	if err != nil {
		b.Fatal(err)
	}
	const wrong = " --checks equiv --optimizer 'prepcheck mutants --apply add-commutes'"
	for _, command := range [][2]string{
		{"version", "--version"},
		{"init", "init"},
		{"gen", "gen"},
		{"gen-100000", "gen --size 100000"},
		{"fuzz-100", "fuzz --count 100"},
		{"fuzz-10000", "fuzz --count 10000 --shard 1/1 --json > shard.json"},
		{"merge", "merge shard.json"},
		{"fuzz-interp-10000", "fuzz --count 10000 --engine interp"},
		{"fuzz-cc-100", "fuzz --count 100 --engine cc"},
		{"fuzz-process-1000", "fuzz --count 1000 --optimizer 'prepcheck opt'"},
		{"fuzz-persistent-1000", "fuzz --count 1000 --checks equiv --optimizer cat --persistent"},
		{"fuzz-finding", "fuzz --max-findings 1" + wrong},
		{"fuzz-hako-pass-1000", "fuzz --count 1000 --checks equiv --optimizer same.hako"},
		{"corpus-add", "corpus add prepcheck-findings"},
		{"corpus-replay", "corpus replay" + wrong},
		{"mutants", "mutants"},
		{"bench", "bench"},
		{"verify", "verify"},
	} {
		timeCommand(b, command[0], command[1])
	}
}

// BenchmarkJobs takes turns between one job and two, and gives the ratio of their elapsed times.
func BenchmarkJobs(b *testing.B) {
	install(b)
	for _, campaign := range [][2]string{{"wasm", "4000"}, {"interp", "16000"}} {
		b.Run(campaign[0], func(b *testing.B) {
			var elapsed [2]time.Duration
			for b.Loop() {
				for i, jobs := range []string{"1", "2"} {
					began := time.Now()
					err := exec.Command("prepcheck", "fuzz", "--engine", campaign[0], "--count", campaign[1], "--jobs", jobs).Run()
					if err != nil {
						b.Fatal(err)
					}
					elapsed[i] += time.Since(began)
				}
			}
			b.ReportMetric(elapsed[0].Seconds()/elapsed[1].Seconds(), "times")
		})
	}
}
