// Package prepcheck checks optimizers of Hakorune's MIR: that what they write
// means the same, that they rewrite every hot collection call, and how fast the result is.
//
// An optimizer written in Go gets all of this in its own tests:
//
//	func TestMyPass(t *testing.T) { prepcheck.Test(t, prepcheck.Func(myPass)) }
//	func FuzzMyPass(f *testing.F) { prepcheck.Fuzz(f, prepcheck.Func(myPass)) }
//
// [Gate] is the pre-merge gate behind the command prepcheck verify.
package prepcheck

import (
	"context"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/fuzz"
	"github.com/prepcheck/prepcheck/internal/campaign/pipeline"
	"github.com/prepcheck/prepcheck/internal/subject/command"
	"github.com/prepcheck/prepcheck/internal/subject/pass"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/native"
	"github.com/prepcheck/prepcheck/native/wasm"
	"github.com/prepcheck/prepcheck/report"
)

// Optimizer is what is being checked.
type Optimizer = check.Optimizer

// Func is an optimizer that changes a module in place. It is given a copy, and
// may be called from several goroutines. An error or a panic is a crash, and no
// answer in ten seconds a hang.
type Func func(*mir.Module) error

// Optimize implements Optimizer.
func (f Func) Optimize(ctx context.Context, m *mir.Module) (*mir.Module, error) {
	type answer struct {
		module *mir.Module
		err    error
	}
	done := make(chan answer, 1)
	go func() {
		asked, err := check.Ask(context.WithoutCancel(ctx), inPlace(f), m.Clone())
		done <- answer{asked.Module, err}
	}()
	late := &command.Failure{TimedOut: true, Message: fmt.Sprintf("gave no answer in %s", command.DefaultTimeout)}
	limited, cancel := context.WithTimeoutCause(ctx, command.DefaultTimeout, late)
	defer cancel()
	select {
	case a := <-done:
		return a.module, a.err
	case <-limited.Done():
		return nil, context.Cause(limited)
	}
}

type inPlace Func

func (f inPlace) Optimize(_ context.Context, m *mir.Module) (*mir.Module, error) {
	for _, function := range m.Functions {
		function.MarkEdited()
	}
	return m, f(m)
}

// Command returns the optimizer that a command line runs, as the flag --optimizer does.
// That may be a pass written in Hakorune: "VAR=value PATH.hako" or "PATH.hako:Box.method".
func Command(line string) (Optimizer, error) {
	optimizer, err := pass.Optimizer("", line)
	if err != nil {
		return nil, err
	}
	return optimizer, nil
}

// Option changes what Test, Replay or Fuzz does. Any setting of the Gate can be made this way.
type Option func(*Gate)

// Checks chooses the checks. A pass that leaves collection calls alone wants check.Equiv only.
func Checks(checks check.Checks) Option { return func(g *Gate) { g.Checks = checks } }

// Programs sets the number of random programs that Test checks.
func Programs(n int) Option { return func(g *Gate) { g.Programs = n } }

// testPrograms is about two seconds' worth.
const testPrograms = 1000

func testGate(optimizer Optimizer, options []Option) *Gate {
	g := &Gate{Optimizer: optimizer, Programs: testPrograms, NoBenchmarks: true, Out: filepath.Join("testdata", "findings")}
	for _, option := range options {
		option(g)
	}
	g.setDefaults()
	return g
}

func (g *Gate) require(t testing.TB) {
	t.Helper()
	result, err := g.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	} else if result.Verdict != report.Pass {
		t.Fatal(result.Text(false))
	}
}

// Test checks an optimizer on the built-in corpus and on random programs, always
// the same ones. What fails is shrunk, shown, and saved in testdata/findings.
func Test(t testing.TB, optimizer Optimizer, options ...Option) {
	t.Helper()
	testGate(optimizer, options).require(t)
}

// Replay checks an optimizer on the programs in a folder: stored findings, and files of MIR.
func Replay(t testing.TB, optimizer Optimizer, dir string, options ...Option) {
	t.Helper()
	g := testGate(optimizer, options)
	g.Dirs, g.onlyDirs, g.Out = []string{dir}, true, ""
	g.pairs = pipeline.Optimize
	g.require(t)
}

// Fuzz is the body of a target for go test -fuzz.
func Fuzz(f *testing.F, optimizer Optimizer, options ...Option) {
	g := testGate(optimizer, options)
	checker := g.checker(fuzz.Limits)
	checker.Engine = g.Engine.Native(wasm.Options{Options: native.Options{Tier: native.Quick}, Watchdog: true})
	fuzz.Target{Checker: checker, Generator: g.Generator, NoSearch: g.Search == fuzz.NoSearch, Out: g.Out, Flags: "--optimizer YOURS"}.Fuzz(f)
}
