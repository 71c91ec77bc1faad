package trial

import (
	"fmt"
	"math"
	"slices"

	"github.com/prepcheck/prepcheck/internal/evidence/changes"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// force runs the changed code that no input has reached, by sending branches towards it. The same
// branches are sent the same way on the other side. If the two still agree, the code has been tested.
// If they do not, that is no finding, as an optimizer may rely on what a branch has tested.
func (t *trial) force() {
	const attempts = 24
	t.spent = 0
	type goal struct {
		side       changes.Side
		block, arm int
	}
	aimedAt := map[goal]bool{}
	for i, site := range t.target.Sites {
		at := goal{site.Side, site.Block, site.Arm}
		if t.reach[t.target][i] != Unreached || aimedAt[at] || len(t.kept) == 0 {
			continue
		}
		aimedAt[at] = true
		distances := distancesTo(t.target.Code[site.Side], site)
		t.spent += int64(t.function.Size())
		for attempt := range attempts {
			if t.spent > 4*stepsPerPhase || t.Forced != "" || t.isOver() {
				return
			}
			c := pick(t.drawer, t.kept)
			input := c.Input
			if attempt%2 == 1 {
				input = t.mutate(c, true)
			}
			t.tryForced(input, site, distances)
		}
	}
}

const unreachable = math.MaxInt

// distancesTo counts, for each arm of each branch, the further branches on the shortest way to a site.
func distancesTo(f *mir.Function, site changes.Site) map[*mir.Instr][2]int {
	flow := mir.NewFlow(f)
	fromStart := slices.Repeat([]int{unreachable}, len(f.Blocks))
	fromStart[site.Block] = min(site.Arm, 1)
	for pending := []int{site.Block}; len(pending) > 0; pending = pending[1:] {
		for _, pred := range flow.Preds[pending[0]] {
			distance := fromStart[pending[0]] + len(flow.Succs[pred]) - 1
			if distance < fromStart[pred] {
				fromStart[pred], pending = distance, append(pending, pred)
			}
		}
	}
	distances := map[*mir.Instr][2]int{}
	for _, node := range flow.Order {
		end := f.Blocks[node].Terminator()
		if end.Op != mir.OpBranch {
			continue
		}
		arms := [2]int{fromStart[flow.Node(end.Labels[0])], fromStart[flow.Node(end.Labels[1])]}
		if node == site.Block && site.Arm != 0 {
			arms[site.Arm-1] = 0
		}
		distances[end] = arms
	}
	return distances
}

// turn is the nth run of a branch.
type turn struct {
	branch *mir.Instr
	nth    int
}

// steerTowards returns the hook that leads a run to the site, once. It records each turn that it overrules.
func (t *trial) steerTowards(distances map[*mir.Instr][2]int, overruled map[turn]bool) func(*mir.Instr, bool) bool {
	const mostOverruled = 32
	runs, arrived := map[*mir.Instr]int{}, false
	return func(branch *mir.Instr, taken bool) bool {
		arms, ours := distances[branch]
		if !ours || arrived || len(overruled) == mostOverruled {
			return taken
		}
		runs[branch]++
		natural, other := arms[0], arms[1]
		if !taken {
			natural, other = other, natural
		}
		if other < natural && (natural == unreachable || t.oneIn(2)) {
			taken, natural = !taken, other
			overruled[turn{branch, runs[branch]}] = true
		}
		arrived = natural == 0
		return taken
	}
}

// overruling returns the hook that overrules those turns again, on either side. Each branch goes against its own
// test, so a test that the optimizer has got wrong still shows.
func (t *trial) overruling(overruled map[turn]bool) func(*mir.Instr, bool) bool {
	runs := map[*mir.Instr]int{}
	return func(branch *mir.Instr, taken bool) bool {
		runs[branch]++
		return taken != (overruled[turn{branch, runs[branch]}] || overruled[turn{t.target.Twins[branch], runs[branch]}])
	}
}

func (t *trial) tryForced(input outcome.Input, site changes.Site, distances map[*mir.Instr][2]int) {
	overruled := map[turn]bool{}
	options := t.optionsFor(input, t.steps)
	options.Steer = t.steerTowards(distances, overruled)
	t.run(site.Side, options)
	if len(overruled) == 0 {
		return
	}
	t.Tries++
	options.Steer, options.Invent = t.overruling(overruled), t.inventor()
	expected, before := t.run(changes.Before, options)
	if !expected.Conclusive() {
		return
	}
	input.Answers = before.Answers
	actual, after, agrees := t.runToAgree(changes.After, &expected, func() interp.Options {
		options := t.optionsFor(input, longerThan(before))
		options.Steer = t.overruling(overruled)
		return options
	})
	if agrees {
		t.Credit(ByTrial, [2]*interp.Profile{before, after})
	} else if t.ctx.Err() == nil {
		difference := outcome.FirstDifference(&expected, &actual)
		t.Forced = fmt.Sprintf("forced there, the original %s and the optimized function %s", difference.Expected, difference.Actual)
	}
}
