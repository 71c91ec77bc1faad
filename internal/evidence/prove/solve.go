package prove

import (
	"context"
	"fmt"

	"github.com/prepcheck/prepcheck/internal/evidence/prove/smt"
	"github.com/prepcheck/prepcheck/internal/evidence/prove/term"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// Help is a solver, and what it may be used for.
type Help struct {
	Solver *smt.Solver
	// Differs runs both sides of the function on an input. Only an input for which it says yes refutes.
	Differs func(outcome.Input) bool
	// Questions bounds those that are asked about one function, and Resources the solver's work on each.
	Questions int
	Resources int64
}

// The bounds of Help for one who waits for a verdict.
const (
	DefaultQuestions = 120
	DefaultResources = 3_000_000
)

// What a question counts as in Work: its start, and what it may use.
const (
	stepsPerQuestion = 100_000
	resourcesPerStep = 4
)

// costOfNoAnswer is how many more questions one counts as if it used all its resources.
const costOfNoAnswer = 15

// maxScript bounds the bytes of a question.
const maxScript = 2 << 20

// solving is the state of the work on one function.
type solving struct {
	Help
	input *outcome.Input
	err   error
	// last says what became of the last question that was not answered with a no.
	last string
}

func (s *solving) isOver() bool {
	return s != nil && (s.input != nil || s.err != nil || s.Questions <= 0)
}

// searchTrips lists how far loops are unrolled in the search for an input.
var searchTrips = []int{2, 5}

// Solve is for a function that Prove has left open. It tries to prove it with a solver, or else to refute it.
// The error is the solver's.
func (p *Prover) Solve(ctx context.Context, name string, help Help) (Result, error) {
	reason := p.whyNot(name)
	if reason != "" || p.after.functions[name] == nil {
		return p.Prove(ctx, name), nil
	}
	s := &solving{Help: help}
	s.Questions = help.Questions / 2
	first := p.carryOut(ctx, name, plan{solving: s})
	if first != nil && first.outOfSteps && !s.isOver() {
		first = p.carryOut(ctx, name, plan{solving: s, coarse: true})
	}
	if first == nil {
		return Result{Proved: true}, nil
	}
	first.reason += s.last
	if !first.outOfSteps && p.tryVariants(ctx, name, plan{solving: s}, first) {
		return Result{Proved: true}, nil
	}
	s.Questions += help.Questions / 2
	for _, trips := range searchTrips {
		if !s.isOver() {
			p.carryOut(ctx, name, plan{solving: s, search: true, trips: trips, inlines: everything})
		}
	}
	if s.input != nil {
		return Result{Reason: fmt.Sprint("it differs on ", *s.input), Input: s.input}, s.err
	}
	return Result{Reason: first.reason}, s.err
}

func everything(*side, *mir.Function) bool { return true }

// solve reports whether the solver shows that the conditions never hold together.
// If they mean a difference, it replays the solver's models, and ends the attempt at one that is real.
func (a *attempt) solve(meansDifference bool, conds ...term.Cond) bool {
	s := a.solving
	for precision := smt.Linear; precision <= smt.WithFloats; precision++ {
		question := func() *smt.Script { return a.question(precision, meansDifference, conds) }
		script := question()
		switch a.ask(script) {
		case smt.Unsatisfiable:
			return true
		case smt.Unknown:
			s.last = "; the solver gave up"
			return false
		case smt.Satisfiable:
			s.last = "; the solver could not rule that out, and none of its inputs showed a difference"
		}
		if !meansDifference {
			return false
		}
		a.replay(script)
		a.wishFor(question(), a.preferInts)
		a.wishFor(script, a.preferPlain, a.preferTelling, a.preferKnownTexts)
		if !script.Loose {
			break
		}
	}
	return false
}

func (a *attempt) question(precision smt.Precision, withAnswers bool, conds []term.Cond) *smt.Script {
	script := smt.NewScript(a.Builder, precision)
	for _, c := range conds {
		script.Assert(c)
	}
	script.Assert(a.leftOut.Not())
	for _, e := range a.events {
		if e.isAnswered && withAnswers {
			script.Mention(a.Bool(e.reach), e.result)
		}
	}
	return script
}

func (a *attempt) ask(script *smt.Script) smt.Answer {
	s := a.solving
	switch {
	case s.isOver():
		a.giveUp("the solver was asked as many questions as it may be")
	case script.Size() > maxScript:
		a.giveUp("a question for the solver would be longer than the limit of %d bytes", maxScript)
	}
	s.Questions--
	a.work += stepsPerQuestion + s.Resources/resourcesPerStep
	answer, err := s.Solver.Check(a.ctx, script, s.Resources)
	a.checkSolver(err)
	if answer == smt.Unknown {
		s.Questions -= costOfNoAnswer
	}
	return answer
}

func (a *attempt) checkSolver(err error) {
	if err != nil {
		a.solving.err = err
		a.giveUp("%v", err)
	}
}

func (a *attempt) replay(script *smt.Script) {
	s := a.solving
	model, err := s.Solver.Model(a.ctx, script)
	a.checkSolver(err)
	input, allowed := a.inputOf(script.Terms, model)
	if allowed && s.Differs(input) {
		simplify(&input, s.Differs)
		s.input = &input
		a.fail("it is refuted")
	}
}
