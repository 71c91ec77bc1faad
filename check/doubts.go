package check

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"

	"github.com/prepcheck/prepcheck/internal/evidence/changes"
	"github.com/prepcheck/prepcheck/internal/evidence/trial"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// namesInUse holds the ways in which a function can be reached though no call names it.
type namesInUse struct {
	callbacks []*mir.Function
	// computes is a function that calls a computed name, or nil.
	computes *mir.Function
}

func (q *inquiry) findNamesInUse() *namesInUse {
	before := q.r.Before
	names := &namesInUse{callbacks: changes.Callbacks(before)}
	if q.proofs.all || q.hasOneRun() {
		return names
	}
	var callable map[string]bool
	if q.entry != nil {
		callable = changes.Callable(before, q.entry)
	}
	for _, f := range before.Functions {
		if (q.entry == nil || callable[f.Name]) && changes.ComputesCallee(before, f) {
			names.computes = f
			break
		}
	}
	return names
}

// reachedByName says why it may matter that only one side has a function, though no changed call shows it; or "".
func (q *inquiry) reachedByName(f *changes.Function) string {
	before, after := f.Code[changes.Before], f.Code[changes.After]
	if before != nil && after != nil || after == nil && q.entry == nil {
		return ""
	}
	if q.names == nil {
		q.names = q.findNamesInUse()
	}
	wasPassed := bytes.Contains(q.r.Expected.Events, []byte(strconv.Quote(changes.PlainName(f.Name))))
	switch {
	case after == nil && (wasPassed || slices.Contains(q.names.callbacks, before)):
		return fmt.Sprintf("%s is gone, but an extern may be given its name, and call it", f.Name)
	case q.names.computes != nil:
		return fmt.Sprintf("only one side has %s, and %s calls a computed name, which may be that", f.Name, q.names.computes.Name)
	}
	return ""
}

// declarationDoubts is for a library, whose callers see its declarations even where its own code does not.
func (c *Checker) declarationDoubts(r *Result) []string {
	if c.programEntry(r) != nil {
		return nil
	}
	var doubts []string
	for _, declared := range changes.Declared(r.Before, r.After) {
		doubts = append(doubts, declared+" has changed, which the library's callers may see")
	}
	return doubts
}

// doubtEarlyTrap is for a program that can only trap, before any of its changed code. That both sides do so says nothing of the optimizer.
func (q *inquiry) doubtEarlyTrap(changed []*changes.Function) {
	r := q.r
	if q.entry == nil || !r.agreed || r.Expected.End != outcome.Trapped {
		return
	}
	q.search.Credit(trial.ByProgram, [2]*interp.Profile{r.BeforeProfile, r.AfterProfile})
	isEntry := func(f *changes.Function) bool { return f.Name == q.entry.Name && len(f.Sites) > 0 }
	ran := func(f *changes.Function) bool { return slices.Contains(q.search.Reach(f), trial.ByProgram) }
	if slices.ContainsFunc(changed, isEntry) && !slices.ContainsFunc(changed, ran) && q.hasOneRun() {
		q.doubts = append(q.doubts, "before any changed code ran, the original "+r.Expected.Ending())
	}
}

// noteSuspects records the functions in which one difference may hide another: those that ran when it showed, and are not proved.
func (q *inquiry) noteSuspects(changed []*changes.Function) {
	wrong := slices.DeleteFunc(q.r.All(), func(r *Result) bool { return r.Find(Mismatch) == nil && r.Find(Hang) == nil })
	suspects := map[string]bool{}
	for _, e := range q.r.Evidence {
		if e.Ground == Differs {
			suspects[e.Function] = true
		}
	}
	for _, f := range changed {
		ran := func(r *Result) bool {
			return r.After == q.r.After && r.AfterProfile.Functions[f.Position[changes.After]].Entered()
		}
		isOpen := f.Code[changes.After] != nil && len(f.Sites) > 0 && !q.proofs.covers(f)
		if isOpen && (f.Code[changes.Before] == nil || slices.ContainsFunc(wrong, ran)) {
			suspects[f.Name] = true
		}
	}
	if q.closed { // its one run has shown all
		delete(suspects, q.entry.Name)
	}
	for _, r := range wrong {
		r.suspects = suspects
	}
}
