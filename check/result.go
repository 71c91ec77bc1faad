package check

import (
	"fmt"

	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/internal/subject/compiler"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// Kind is the kind of a finding.
type Kind = corpus.Kind

// The kinds of finding.
const (
	Mismatch Kind = "mismatch" // the optimized module means something else
	Invalid  Kind = "invalid"  // it breaks a rule of SSA
	Crash    Kind = "crash"    // the optimizer failed, or wrote no MIR
	Hang     Kind = "hang"     // the optimizer, or the optimized program, does not finish
	Missed   Kind = "missed"   // a hot call stayed generic
	Slow     Kind = "slow"     // the optimized program costs much more
	Engine   Kind = "engine"   // native code, or a runner, disagrees with the interpreter
)

// Finding is one thing wrong.
type Finding struct {
	Kind    Kind
	Message string
	// Stage is the name of the stage that went wrong.
	Stage string
	// Stderr is what the optimizer or runner wrote there.
	Stderr string
	// Sites lists the missed calls, those that ran most often first.
	Sites []corpus.Site
	// Runaway is set if a command had to be stopped, at its time-out or its limit of output. Each such run is costly.
	Runaway bool
	// Unrepeatable is set if the program alone does not cause it, so that there is nothing to shrink.
	Unrepeatable bool
	// Refusal is the command's message, if it turned the module down and did not crash.
	Refusal string
	// Telling is set if a compiler's message names the bug, whatever the program.
	Telling bool
	// FromWrongValue is set by Result.Cause if it found the instruction at which the programs part.
	FromWrongValue bool
	// cause is set where the finding itself says what Result.Cause is to.
	cause corpus.Cause
}

// Result is what the checks made of one case.
type Result struct {
	// After is nil if the optimizer gave no module.
	Before, After *mir.Module
	// Source is set if a compiler was given it. Compiled is then the last module that the compiler got right, if any.
	Source   *compiler.Source
	Compiled *mir.Module
	// Skipped says why the compiler declined the program, if it did.
	Skipped string
	// Input is the case's, with the answers that were made up for its events.
	Input outcome.Input
	// Given is set if After came with the case, Compared if it is valid, and Changed if it is not Before over again.
	Given, Compared, Changed bool
	// Expected is the original's outcome. Actual is the optimized module's: on
	// the interpreter, or for a finding of the kind Engine, on that engine.
	Expected, Actual outcome.Outcome
	// AfterProfile is nil if the optimized module was not run.
	BeforeProfile, AfterProfile *interp.Profile

	// PassLines lists the lines that this program reached, in an optimizer that is written in Hakorune.
	PassLines []mir.Source

	Findings []Finding
	// Evidence has an entry for each changed function, if the checker tries them.
	Evidence []Evidence
	// Proofs has the prover's verdict on each of them that the original has.
	Proofs []Proof
	// More holds the results of other inputs, and of programs made to confirm them, that have findings.
	More []*Result
	// Inconclusive says why the checks could not tell, if they could not.
	Inconclusive string
	// Discarded is set if that was so before any optimizer was called.
	Discarded bool
	// Waived is set if the programs agree only with the waived differences allowed.
	Waived bool
	// Excused is set if a finding was dropped because the base optimizer has it too.
	Excused bool
	// CostBefore and CostAfter are set by Perf.
	CostBefore, CostAfter uint64

	options   interp.Options // how both sides are run
	stage     string
	proofs    *proofs
	suspects  map[string]bool    // the functions in which a finding may hide another
	postponed bool               // nothing is run until the prover has had its turn
	waive     interp.Differences // with which Actual was found
	stderr    string
	agreed    bool // both ran to their ends on the interpreter, with no finding about their meaning
}

// All lists the result and those in More.
func (r *Result) All() []*Result { return append([]*Result{r}, r.More...) }

// Setup is how the modules were run.
func (r *Result) Setup() outcome.Setup { return r.options.Setup }

// Find returns the finding of that kind, or nil.
func (r *Result) Find(kind Kind) *Finding {
	for i := range r.Findings {
		if r.Findings[i].Kind == kind {
			return &r.Findings[i]
		}
	}
	return nil
}

// BySeverity lists the kinds, wrong answers first.
var BySeverity = []Kind{Mismatch, Invalid, Crash, Hang, Engine, Slow, Missed}

// Worst returns the most severe finding, or nil.
func (r *Result) Worst() *Finding {
	for _, kind := range BySeverity {
		f := r.Find(kind)
		if f != nil {
			return f
		}
	}
	return nil
}

func (r *Result) report(kind Kind, format string, args ...any) *Finding {
	r.Findings = append(r.Findings, Finding{Kind: kind, Message: fmt.Sprintf(format, args...), Stage: r.stage, Stderr: r.stderr})
	return &r.Findings[len(r.Findings)-1]
}

// Coverage counts the instructions whose change may matter, and those of them that nothing got through.
func (r *Result) Coverage() (changed, unreached int) {
	for _, e := range r.Evidence {
		changed, unreached = changed+e.Changed, unreached+e.Unreached
	}
	return changed, unreached
}
