package bench

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/hako"
)

// A right answer and a CPU time do not yet show that a tool did the work in that time.

// tryDecoy gives the tool another program. It may fail on that, but must not repeat the case's answer.
func (t *trial) tryDecoy(ctx context.Context) error {
	exitCode := 3
	if t.right.exitCode == exitCode {
		exitCode++
	}
	decoy := Case{Answer: t.Answer, Source: fmt.Sprintf("static box Main {\n  main() {\n    return %d\n  }\n}\n", exitCode)}
	file, err := hako.Parse("decoy"+hako.Extension, []byte(decoy.Source))
	if err == nil {
		decoy.Module, err = hako.Lower(file)
	}
	if err != nil {
		return Inconclusive{err}
	}
	var ran lap
	run, err := t.Tool.prepare(ctx, decoy, decoy.Module, filepath.Join(t.dir, "decoy"))
	if err == nil {
		ran, err = run(ctx)
	}
	var failed *fault
	if errors.As(err, &failed) {
		return nil
	}
	if err != nil || ran.answer != t.right {
		return err
	}
	message := fmt.Sprintf("the %s does not use the file that it is given: a program that only returns %d gets the same answer", t.Tool.engine(), exitCode)
	return &fault{kind: check.Mismatch, message: message, stderr: ran.stderr}
}

// waited reports whether every run lasted far longer than its CPU time explains, on a machine
// that gives a busy process this share of a core.
func waited(laps []lap, share float64) bool {
	const factor, slack = 3, 100 * time.Millisecond
	return !slices.ContainsFunc(laps, func(l lap) bool {
		return share*l.elapsed.Seconds() <= (factor*l.cpu + slack).Seconds()
	})
}

// shareOfCore spins for a while, and returns the part of that time in which it was running.
func shareOfCore() float64 {
	const window, longestStep = 300 * time.Millisecond, 50 * time.Microsecond
	var running, elapsed time.Duration
	began := time.Now()
	for elapsed < window {
		step := time.Since(began) - elapsed
		elapsed += step
		if step < longestStep {
			running += step
		}
	}
	return running.Seconds() / elapsed.Seconds()
}

// errWaits is for a tool whose CPU time says nothing about how long it takes.
var errWaits = errors.New("it sleeps, or leaves the work to a process that it does not wait for")

// checkBusy returns errWaits for the runs of such a tool.
func (t *trial) checkBusy(laps []lap) error {
	if t.Tool == nil || !waited(laps, 1) || !waited(laps, shareOfCore()) {
		return nil
	}
	last := laps[len(laps)-1]
	return Inconclusive{fmt.Errorf("under the %s there is no ratio, as a run lasts %s on %s of CPU time: %w",
		t.Tool.engine(), last.elapsed.Round(time.Millisecond), last.cpu.Round(time.Millisecond), errWaits)}
}
