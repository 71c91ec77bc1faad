package search

import (
	"context"
	"slices"

	"github.com/prepcheck/prepcheck/internal/campaign/search/tree"
	"github.com/prepcheck/prepcheck/internal/program/pick"
	"github.com/prepcheck/prepcheck/internal/program/profile"
	"github.com/prepcheck/prepcheck/internal/rewrite/change"
	"github.com/prepcheck/prepcheck/internal/rewrite/edit"
	"github.com/prepcheck/prepcheck/mir"
)

// The shares of the proposals, in percent.
const (
	// leastFresh is that of programs from the grammar. It grows to mostFresh if the optimizer changes all of those, as the pool then has little to add.
	leastFresh, mostFresh = 28, 70
	// twinShare is that of twin edits among the rest. What is left are mutants.
	twinShare = 55
	// wasteShare is that of the programs which may have more code without effect than their parents.
	wasteShare = 12
)

// These are the usual numbers of drafts of which one is sent.
const freshRivals, mutantRivals = 6, 6

// leanSize is the size above which a parent is ever more likely to be trimmed.
const leanSize = 16

// mostTries bounds the rounds of mutants that are made for one proposal.
const mostTries = 8

// proposer makes one proposal. It only reads the search.
type proposer struct {
	*Search
	pick.Source
	ctx     context.Context
	profile profile.Profile
}

func (s *Search) newProposer(ctx context.Context, source pick.Source) *proposer {
	return &proposer{s, source, ctx, s.Generator.Profile()}
}

func (p *proposer) propose(slot int) *Candidate {
	if slot < len(p.unprobed) {
		c := p.probeInputs(p.unprobed[slot])
		if c != nil {
			return c
		}
	}
	from, parent := p.pool.choose(p)
	if parent == nil || pick.Chance(p, leastFresh+(mostFresh-leastFresh)*p.fresh.percent()/100) {
		return p.novel(pick.One(p, 1, freshRivals, freshRivals))
	}
	var c *Candidate
	if parent.kind != "" && pick.Chance(p, twinShare) {
		c = p.probeEdits(parent, from.family.kind)
	}
	if c == nil {
		c = p.mutant(parent, from.family.kind)
	}
	if c == nil {
		return p.anyFresh()
	}
	c.from, c.generation = from, parent.generation+1
	return c
}

// draft is a program that has not been run yet, with what it may show of the optimizer.
type draft struct {
	*tree.Lowered
	patterns []change.Pattern
	novelty  int
}

// newDraft rates a program by the patterns in it that were seldom sent, for its size.
func (p *proposer) newDraft(lowered *tree.Lowered, patterns []change.Pattern) draft {
	novelty := 0
	for _, pattern := range patterns {
		seen := 1 + p.patterns[pattern.Hash]
		novelty += 1e6 * pattern.Weight / (seen * seen)
	}
	return draft{lowered, patterns, novelty / lowered.Module.Size()}
}

// mostNovel returns the first of the drafts, by novelty, that is fit to send; or nil.
func (p *proposer) mostNovel(drafts []draft, least int) *Candidate {
	slices.SortStableFunc(drafts, func(a, b draft) int { return b.novelty - a.novelty })
	for _, d := range drafts {
		c := p.settle(d.Lowered, least)
		if c != nil {
			c.patterns = d.patterns
			return c
		}
	}
	return nil
}

func (p *proposer) anyFresh() *Candidate { return p.novel(1) }

// novel draws that many programs from the grammar at a time, until one is fit to send.
func (p *proposer) novel(rivals int) *Candidate {
	const patience, hopeless = 100, 10_000
	form, mayWaste := tree.AnyForm(p), pick.Chance(p, wasteShare)
	var drafts []draft
	for tries := 0; tries < hopeless && p.ctx.Err() == nil; tries++ {
		if tries%patience == patience-1 { // the options may leave no program of this form
			form = tree.AnyForm(p)
		}
		lowered, largest := tree.Generate(p, p.Generator, form).Lower(), pick.One(p, 2*largestFresh/3, largestFresh)
		if lowered.Module.Size() > largest || !mayWaste && waste(lowered.Module) > 0 {
			continue
		}
		drafts = append(drafts, p.newDraft(lowered, change.Patterns(lowered.Subjects())))
		if len(drafts) < rivals {
			continue
		}
		c := p.mostNovel(drafts, leastCoverage)
		if c != nil {
			return c
		}
		drafts = nil
	}
	return &Candidate{Module: mir.MustParseText("func main() {\nb0:\n  ret\n}")}
}

// mutant varies a program. Of several mutants, it takes the one that puts the rewritten code in the least tried setting.
func (p *proposer) mutant(parent *entry, kind string) *Candidate {
	if parent.tree == nil {
		return p.editedMutant(parent, kind)
	}
	largest, mostWaste := min(largestMutant, parent.before.Size()+mostGrowth), waste(parent.before)
	if pick.Chance(p, wasteShare) {
		mostWaste = largest
	}
	donor := parent
	_, other := p.pool.choose(p)
	if other.tree != nil {
		donor = other
	}
	rivals := pick.One(p, 1, mutantRivals)
	for range mostTries {
		// The rivals make the same moves, or those that add the most code would always win.
		focus := tree.Focus{Kind: kind, Moves: []tree.Move{tree.AnyMove(p)}}
		for range pick.One(p, 0, 0, 0, 0, 1, 1, 2) {
			focus.Moves = append(focus.Moves, tree.AnyMove(p))
		}
		var drafts []draft
		for range rivals {
			focus.Trims = pick.Chance(p, min(3*(parent.before.Size()-leanSize), 70))
			lowered := parent.tree.Mutate(p, p.Generator, focus, donor.tree.Program).Lower()
			if lowered.Module.Size() <= largest && waste(lowered.Module) <= mostWaste {
				drafts = append(drafts, p.newDraft(lowered, change.Settings(lowered.Subjects(), lowered.IsNear)))
			}
		}
		c := p.mostNovel(drafts, leastOfMutant)
		if c != nil {
			return c
		}
	}
	return nil
}

// editedMutant varies a program that has no tree.
func (p *proposer) editedMutant(parent *entry, kind string) *Candidate {
	twins := edit.New(p.ctx, parent.before, parent.after, kind, setup)
	reached := p.run(parent.before).profile.Executed()
	for range 3 * mostTries {
		made, ok := twins.Edit(p)
		if !ok || made.Before.Size() > max(largestMutant, parent.before.Size()) {
			continue
		}
		r := p.run(made.Before)
		if 100*r.profile.Executed() >= leastCoverage*reached && p.allows(made) && p.isFit(made.Before, r) {
			return &Candidate{Module: made.Trimmed(), driver: parent.driver}
		}
	}
	return nil
}
