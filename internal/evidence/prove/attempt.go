package prove

import (
	"context"
	"fmt"

	"github.com/prepcheck/prepcheck/internal/evidence/prove/facts"
	"github.com/prepcheck/prepcheck/internal/evidence/prove/term"
	"github.com/prepcheck/prepcheck/mir"
)

// plan is one way to go at a function.
type plan struct {
	coarse, fine bool
	// trips, unless 0, has loops unrolled in place of cut: so often, after a trip that may be the last.
	trips   int
	inlines func(*side, *mir.Function) bool
	// search is set if the aim is an input that tells the sides apart. Runs may then be left out, and nothing is proved.
	search  bool
	solving *solving
}

// attempt is what both sides share while a plan is carried out.
type attempt struct {
	*term.Builder
	*Prover
	plan
	hints
	ctx      context.Context
	facts    *facts.Module
	function *mir.Function // the original
	params   []*term.Term

	events      []*event
	closed      int // the events before this one are matched
	undo        []change
	traps       [2][]narrowing // of the original, and of the optimized side
	hasStraight bool
	straight    map[int64]bool // the original's loops that never go round, by their first block's id

	objects []*object
	byKind  map[objectKind][]*object
	newest  map[*mir.Instr]*term.Term // the last object that each instruction has made
	maker   map[*term.Term]*mir.Instr

	leftOut term.Cond
	doubts  int
}

// stop ends an attempt that has proved nothing.
type stop struct {
	reason     string
	outOfSteps bool
	// isLimit is set if the reason is the prover's, and not a fact that is lacking.
	isLimit bool
	// mayBeFiner is set if a fine plan would know more.
	mayBeFiner bool
}

func (p *Prover) newAttempt(ctx context.Context, pl plan, known *facts.Module, before, after *mir.Function) *attempt {
	most := int64(maxSteps)
	if pl.coarse {
		most = maxCoarseSteps
	}
	steps := min(stepsEach*int64(before.Size()+after.Size()+minSize), most, p.Steps)
	a := &attempt{
		Builder: term.NewBuilder(steps), Prover: p, plan: pl, ctx: ctx, facts: known, function: before, leftOut: term.False,
		hints:    hints{idsSurvive(before, after), map[int64]*term.Term{}, map[*term.Term]bool{}, map[*term.Term][]*term.Term{}},
		straight: map[int64]bool{}, newest: map[*mir.Instr]*term.Term{}, maker: map[*term.Term]*mir.Instr{},
	}
	a.Coarse, a.Fine = pl.coarse, pl.fine
	return a
}

// guarded returns what stopped the work, or nil.
func (a *attempt) guarded(work func()) (stopped *stop) {
	steps := a.Builder.Steps
	defer func() {
		spent := steps - max(a.Builder.Steps, 0)
		a.Prover.Steps, a.work = a.Prover.Steps-spent, a.work+spent
		switch r := recover().(type) {
		case nil:
		case *stop:
			stopped, r.mayBeFiner = r, a.Hid
		case term.OutOfSteps:
			stopped = &stop{reason: fmt.Sprintf("it needs more than the limit of %d steps", steps), outOfSteps: true, isLimit: true}
		default:
			panic(r)
		}
	}()
	work()
	return nil
}

// carryOut returns nil if the plan proves the function.
func (p *Prover) carryOut(ctx context.Context, name string, pl plan) *stop {
	if ctx.Err() != nil {
		return &stop{reason: "the work was interrupted", isLimit: true}
	}
	before, after := p.before.functions[name], p.after.functions[name]
	a := p.newAttempt(ctx, pl, p.factsFor(before), before, after)
	return a.guarded(func() {
		start := a.lead(before)
		a.indexObjects()
		follower := executor{attempt: a, side: a.after, state: start}
		follower.run(after, a.params)
		follower.checkAllMatched()
		if a.search {
			a.giveUp("no input was found")
		}
	})
}

// lead executes the original on unknown arguments and an unknown heap, and returns the state that it began in.
func (a *attempt) lead(f *mir.Function) state {
	for i := range a.mostParams(f.Name) {
		fact := facts.Anything
		if i < len(f.Params) {
			fact = a.facts.Of(f, f.Params[i])
		}
		a.params = append(a.params, a.Variable(fact.Types, fact.Sites, term.AnyInt))
	}
	start := state{path: term.True}
	for region := range start.heap {
		start.heap[region] = a.Havoc(term.Region(region), nil, term.AnySite)
	}
	leader := executor{attempt: a, side: a.before, leads: true, state: start}
	leader.run(f, a.params)
	return start
}

// fail ends the attempt for lack of a fact.
func (a *attempt) fail(format string, args ...any) {
	panic(&stop{reason: fmt.Sprintf(format, args...)})
}

func (a *attempt) giveUp(format string, args ...any) {
	panic(&stop{reason: fmt.Sprintf(format, args...), isLimit: true})
}

// maxDoubts bounds the differences that a search goes past.
const maxDoubts = 4

// doubt is fail, but a search goes on, as a later difference may be one that shows.
func (a *attempt) doubt(format string, args ...any) {
	a.doubts++
	if !a.search || a.doubts > maxDoubts {
		a.fail(format, args...)
	}
}

// leaveOut drops the runs on which c holds, which only a search may do.
func (a *attempt) leaveOut(c term.Cond) {
	if !a.search {
		a.giveUp("loops or calls go on too long to be followed one by one")
	}
	a.leftOut = a.Or(a.leftOut, c)
}

// never reports whether c is sure not to hold. That it may is no sign of a difference.
func (a *attempt) never(c term.Cond) bool {
	return a.Impossible(c) || a.solving != nil && a.solve(false, c)
}

// proves is never for a condition under which the sides differ.
func (a *attempt) proves(c term.Cond) bool {
	return a.Impossible(c) || a.solving != nil && a.solve(true, c)
}

func (a *attempt) provesEqual(c term.Cond, x, y *term.Term) bool {
	return a.Equal(c, x, y) || a.solving != nil && a.solve(true, c, a.Identical(x, y).Not())
}

// provesQuietly is provesEqual for a guess.
func (a *attempt) provesQuietly(c term.Cond, x, y *term.Term) bool {
	return a.Equal(c, x, y) || a.solving != nil && a.solve(false, c, a.Identical(x, y).Not())
}
