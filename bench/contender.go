package bench

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/internal/base/memory"
	"github.com/prepcheck/prepcheck/internal/base/relay"
	"github.com/prepcheck/prepcheck/internal/subject/command"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/native"
	"github.com/prepcheck/prepcheck/native/cc"
	"github.com/prepcheck/prepcheck/native/wasm"
	"github.com/prepcheck/prepcheck/outcome"
)

// A run hangs if it takes hangFactor times as long as the twin or the unoptimized program, and hangSlack
// more. Hakorune's matmul, which did end, took 2,000 times as long. longestRun is for a run with nothing to go by.
const (
	hangFactor = 300
	hangSlack  = 20 * time.Second
	longestRun = time.Minute
)

// lap is one run of a contender.
type lap struct {
	answer answer
	// outcome is set by prepcheck's own engines, which also tell the value that the program returned.
	outcome                 *outcome.Outcome
	stderr                  string
	cpu, elapsed, compiling time.Duration
	gaveUp                  bool
}

// contender is a program that is ready to run. Its error is a *fault if the program is to blame.
type contender func(context.Context) (lap, error)

// fault is what makes a finding.
type fault struct {
	kind            check.Kind
	message, stderr string
	// unshown is what tells this fault from another with the same message.
	unshown string
}

func (f *fault) Error() string { return f.message }

func crash(message, stderr string) error {
	return &fault{kind: check.Crash, message: message, stderr: stderr}
}

// faultOf turns the failure of a command into a fault, and leaves any other error as it is.
func faultOf(err error) error {
	var failure *command.Failure
	switch {
	case !errors.As(err, &failure):
		return err
	case failure.TimedOut:
		return &fault{kind: check.Hang, message: failure.Message, stderr: failure.Stderr}
	}
	return crash(failure.Message, failure.Stderr)
}

func runLimits() outcome.Limits {
	return outcome.Limits{Output: check.DefaultLimits.Output, Memory: memory.Affordable(memory.Unlimited)}
}

var patient = native.Options{Patient: true}

// nativeCode is a module on one of prepcheck's engines.
type nativeCode struct {
	run       func(context.Context) native.Result
	compiling time.Duration
}

func inWasm(m *mir.Module) nativeCode {
	engine := wasm.New(wasm.Options{Options: patient, Parallel: true})
	job := outcome.Job{Module: m, Setup: outcome.Setup{Limits: runLimits()}}
	return nativeCode{run: func(ctx context.Context) native.Result {
		// Code without a step limit cannot be stopped, so a run that hangs is left behind.
		done := make(chan native.Result, 1)
		var running relay.Group
		running.Go(func() {
			defer close(done)
			done <- engine.Measure(ctx, job)[0]
		})
		select {
		case result := <-done:
			running.Wait()
			return result
		case <-ctx.Done():
			return native.Result{Outcome: outcome.Outcome{End: outcome.Interrupted}}
		}
	}}
}

// prepare makes a contender of a module. Its files in the trial's folder get the name.
func (t *trial) prepare(ctx context.Context, engine string, m *mir.Module, name string) (contender, error) {
	path := filepath.Join(t.dir, name)
	switch engine {
	case "wasm":
		return t.watched(inWasm(m)), nil
	case "cc":
		began, job := time.Now(), outcome.Job{Module: m, Setup: outcome.Setup{Limits: runLimits()}}
		compiled, err := cc.Engine{Options: patient}.Compile(ctx, path, job)
		if err != nil {
			return nil, Inconclusive{err}
		}
		run := func(ctx context.Context) native.Result { return compiled.Run(ctx, 0, job.Setup) }
		return t.watched(nativeCode{run, time.Since(began)}), nil
	}
	return t.Tool.prepare(ctx, t.Case, m, path)
}

// watched gives up on a run after the trial's patience.
func (t *trial) watched(code nativeCode) contender {
	return func(ctx context.Context) (lap, error) {
		limited, cancel := context.WithTimeout(ctx, t.patience)
		defer cancel()
		result := code.run(limited)
		switch {
		case ctx.Err() != nil:
			return lap{}, context.Cause(ctx)
		case result.End == outcome.Interrupted:
			return lap{}, &fault{kind: check.Hang, message: fmt.Sprintf("gives no answer in %s", t.patience.Round(time.Second))}
		case !result.Conclusive() && result.End != outcome.OutputLimit:
			return lap{}, Inconclusive{errors.New("the program " + result.Ending())}
		}
		return lap{
			answer: answerOf(&result.Outcome), outcome: &result.Outcome,
			cpu: result.CPUTime, compiling: code.compiling + result.CompileTime, gaveUp: result.GaveUp,
		}, nil
	}
}

// process makes a contender of a command.
func process(c *command.Command, call command.Invocation, compiling time.Duration) contender {
	return func(ctx context.Context) (lap, error) {
		began := time.Now()
		ran, err := c.Invoke(ctx, call)
		if err != nil {
			return lap{}, faultOf(err)
		}
		if ran.Status < 0 {
			return lap{}, crash("ends with "+ran.Ending, ran.Stderr)
		}
		return lap{
			answer: answer{string(ran.Stdout), ran.Status}, stderr: ran.Stderr,
			cpu: ran.CPU, elapsed: time.Since(began), compiling: compiling,
		}, nil
	}
}

// executable returns the command that runs the file at a path.
func executable(path string, timeout time.Duration) (*command.Command, error) {
	c, err := command.Parse(command.Quoted(path))
	if err == nil {
		c.Timeout = timeout
	}
	return c, err
}

// expectation is what every run of a case must give.
type expectation struct {
	right answer
	// rightOutcome may be nil.
	rightOutcome *outcome.Outcome
	// witness says, for messages, where the answer comes from.
	witness string
}

// check makes a fault of any other answer than the right one.
func (e expectation) check(ran lap) error {
	var difference outcome.Difference
	switch {
	case ran.answer != e.right:
		difference = ran.answer.differenceFrom(e.right)
	case ran.outcome != nil && e.rightOutcome != nil && !outcome.Equivalent(e.rightOutcome, ran.outcome):
		difference = outcome.FirstDifference(e.rightOutcome, ran.outcome)
	default:
		return nil
	}
	message := fmt.Sprintf("gives the wrong answer: it differs from %s %s", e.witness, difference)
	return &fault{kind: check.Mismatch, message: message, stderr: ran.stderr, unshown: ran.answer.String()}
}

// expecting checks each run.
func (c contender) expecting(expected expectation) contender {
	return func(ctx context.Context) (lap, error) {
		ran, err := c(ctx)
		if err != nil {
			return ran, err
		}
		return ran, expected.check(ran)
	}
}

// trusted is for a contender that is not being checked, so that its fault is no finding.
func (c contender) trusted(name string) contender {
	return func(ctx context.Context) (lap, error) {
		ran, err := c(ctx)
		var wrong *fault
		if errors.As(err, &wrong) {
			err = Inconclusive{fmt.Errorf("%s %s", name, wrong.message)}
		}
		return ran, err
	}
}

// called puts a name before the message of each fault.
func (c contender) called(name string) contender {
	return func(ctx context.Context) (lap, error) {
		ran, err := c(ctx)
		return ran, blamed(name, err)
	}
}

func blamed(name string, err error) error {
	var wrong *fault
	if errors.As(err, &wrong) {
		named := *wrong
		named.message = name + " " + wrong.message
		return &named
	}
	return err
}
