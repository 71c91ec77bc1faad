package check

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/internal/program/profile"
	"github.com/prepcheck/prepcheck/internal/program/tree"
	"github.com/prepcheck/prepcheck/internal/subject/compiler"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// Compiling returns the tool that takes a program's source through some stages of a compiler; all of them, if none is named.
func Compiling(c *compiler.Compiler, stages ...compiler.Stage) Tool {
	if len(stages) == 0 {
		stages = compiler.Stages
	}
	return compiling{c, stages}
}

type compiling struct {
	compiler *compiler.Compiler
	stages   []compiler.Stage
}

func (c compiling) Traits() Traits {
	return Traits{Name: fmt.Sprintf("the compiler %q", c.compiler.Name), Process: true, Starts: true, Compiler: c.compiler}
}

// Apply gives the last module, for a caller that wants no verdict. The checker asks for one stage at a time.
func (c compiling) Apply(ctx context.Context, work Work) ([]Stage, error) {
	if work.Source == nil {
		return nil, fmt.Errorf("%s needs source", c.Traits().Name)
	}
	job, err := c.compiler.Open(work.Source)
	if err != nil {
		return nil, err
	}
	defer job.Close()
	answer, err := job.Ask(ctx, compiler.Optimizer, 0)
	if err == nil && answer.Fault != nil {
		err = fmt.Errorf("the compiler %s", answer.Fault.Message)
	}
	return []Stage{{Name: string(compiler.Optimizer), Module: answer.Module, Stderr: answer.Stderr}}, err
}

// AfterCompiler returns the tools that take MIR.
func (s Subject) AfterCompiler() Subject {
	return slices.DeleteFunc(slices.Clone(s), func(t Tool) bool { return t.Traits().Compiler != nil })
}

// CompilerSeconds returns the processor time that the subject's compiler has taken, if it has one.
func (s Subject) CompilerSeconds() float64 {
	c := s.Traits().Compiler
	if c == nil {
		return 0
	}
	return c.Spent().Seconds()
}

// compile judges the stages in turn, and starts none after one that goes wrong.
func (c *Checker) compile(ctx context.Context, tool compiling, one Case, r *Result) error {
	if one.Source == nil {
		if len(c.Subject) == 1 {
			r.Inconclusive = "the compiler takes source, and this is MIR"
		}
		return nil
	}
	r.Source = one.Source
	job, err := tool.compiler.Open(one.Source)
	if err != nil {
		return err
	}
	defer job.Close()
	for _, stage := range tool.stages {
		if stage == compiler.VM && !r.suitsVM() {
			break
		}
		answer, err := job.Ask(ctx, stage, len(r.Expected.Output))
		if err != nil {
			return err
		}
		r.stage, r.stderr, r.Compiled = string(stage), answer.Stderr, r.After
		switch {
		case answer.Fault != nil:
			r.reportFault(answer.Fault)
		case answer.Run != nil:
			c.judgeVM(ctx, r, answer.Run)
		default:
			c.judgeCompiled(ctx, r, answer.Module)
		}
		if len(r.Findings) > 0 || r.Skipped != "" {
			return nil
		}
	}
	r.stage, r.stderr, r.Compiled = "", "", r.After
	return nil
}

const unfitForVM = "the compiler's VM cannot be given this program's input, or the made-up answers of its events"

// LacksReference reports whether the result is inconclusive for a reason that lies in the program, whatever the compiler does.
func (r *Result) LacksReference() bool {
	return r.Inconclusive == unfitForVM || !r.Expected.Conclusive() && r.Expected.End != outcome.Interrupted
}

// suitsVM reports whether the program is known to end, and to touch nothing outside. The VM is no sandbox.
func (r *Result) suitsVM() bool {
	if r.Inconclusive != "" {
		return false
	}
	if len(r.Expected.Events) > 0 || !r.Input.IsZero() {
		r.Inconclusive = unfitForVM
	}
	return r.Inconclusive == ""
}

func (r *Result) reportFault(fault *compiler.Fault) {
	r.After, r.AfterProfile, r.agreed, r.Compared, r.Changed = nil, nil, false, false, false
	if fault.Kind == compiler.Declined {
		r.Skipped, r.Inconclusive = profile.BrokenBy(tree.Bodies(r.Source.Whole())...).String(), ""
		return
	}
	kind := map[compiler.FaultKind]Kind{compiler.Crashed: Crash, compiler.Refused: Crash, compiler.Unverified: Invalid, compiler.TimedOut: Hang}[fault.Kind]
	f := r.report(kind, "the compiler %s", fault.Message)
	f.Runaway, f.Telling = fault.Kind == compiler.TimedOut, fault.Telling
	f.cause = corpus.Cause{Symptom: corpus.Miscompiled, What: fault.Gist}
}

// WrongResult is the symptom of compiled code that runs, but not as it should.
const WrongResult = "a wrong result"

func (c *Checker) judgeCompiled(ctx context.Context, r *Result, m *mir.Module) {
	c.judgeModule(ctx, r, m)
	for i := range r.Findings {
		f := &r.Findings[i]
		f.Message = strings.NewReplacer("the optimized", "the compiled", "the original", "the source").Replace(f.Message)
		symptom := WrongResult
		if f.Kind == Invalid {
			symptom = "invalid MIR (" + f.cause.What + ")"
		}
		f.cause = corpus.Cause{Symptom: corpus.Miscompiled, What: symptom}
	}
}

// serialNumber is what the VM adds to the text of a box, which the language leaves open.
var serialNumber = regexp.MustCompile(` instance #\d+>`)

// judgeVM holds the VM's run against the interpreter's run of the same MIR.
func (c *Checker) judgeVM(ctx context.Context, r *Result, run *compiler.Run) {
	if r.After == nil {
		c.judgeModule(ctx, r, r.Before)
	}
	reference, printed := r.Actual, serialNumber.ReplaceAll(run.Stdout, []byte(" instance>"))
	const stepsWithin = compiler.StepBudget / 4 // the two do not count alike
	switch {
	case bytes.Equal(printed, reference.Output) && endsAlike(&reference, run):
		return
	case bytes.HasPrefix(reference.Output, printed) && run.OutOfSteps && r.AfterProfile.Steps > stepsWithin:
		r.Skipped = "a run past the VM's budget of steps"
		return
	}
	r.agreed, r.Actual = false, outcome.Outcome{Output: printed, Errors: reference.Errors, End: outcome.Exited, Detail: run.Ending}
	if run.Trapped && run.Status != 1 {
		r.Actual.Detail += fmt.Sprintf(", and the exit status %d", run.Status)
	}
	if run.Result != "" && run.Result != strconv.Itoa(run.Status) {
		r.Actual.Detail += " (RC: " + run.Result + ")"
	}
	f := r.report(Engine, "the VM differs from the interpreter %s", outcome.FirstDifference(&reference, &r.Actual))
	f.cause = corpus.Cause{Symptom: corpus.Miscompiled, What: WrongResult}
}

func endsAlike(reference *outcome.Outcome, run *compiler.Run) bool {
	if reference.End == outcome.Trapped {
		trapsAlike := run.Trapped && run.Status == reference.ExitCode() && !run.OutOfSteps && !run.Confused && (!run.Divided || reference.Trap == outcome.TrapDivide)
		return trapsAlike || run.Overflowed && reference.Trap == outcome.TrapDepth
	}
	isInt := reference.Value.Type == mir.TypeInt // of which the VM tells only 32 bits
	if run.Trapped || isInt && run.Result != "" && run.Result != strconv.Itoa(int(int32(reference.Value.Bits))) {
		return false
	}
	return run.Status == reference.ExitCode()
}

// sourceSignature goes by the source, so that it outlasts a change in prepcheck's own lowering.
// It leaves out the compiler's messages, whose numbers and order vary from run to run.
func (r *Result) sourceSignature(f *Finding) corpus.Signature {
	way := []string{f.Stage, f.cause.What}
	if f.Kind == Mismatch || f.Kind == Engine {
		ending := r.Actual.Ending()
		if r.Actual.End == outcome.Trapped || strings.Contains(ending, "the error ") {
			ending = "stopped"
		}
		way = append(way, string(r.Actual.Output), ending)
	}
	return corpus.SignatureOfSource(r.Source.Printed(), f.Kind, way...)
}

// IsCompilers reports whether the finding is in a stage of a compiler.
func (f *Finding) IsCompilers() bool { return f.cause.Symptom == corpus.Miscompiled }
