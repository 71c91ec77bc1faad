package search

import (
	"slices"

	"github.com/prepcheck/prepcheck/internal/campaign/search/tree"
	"github.com/prepcheck/prepcheck/internal/program/pick"
	"github.com/prepcheck/prepcheck/internal/rewrite/edit"
	"github.com/prepcheck/prepcheck/internal/rewrite/setting"
	"github.com/prepcheck/prepcheck/mir"
)

const (
	// mutantRivals is the number of mutants of which one is sent.
	mutantRivals = 20
	// aimlessShare is that of the mutants, in percent, which are taken as they come.
	aimlessShare = 12
	// twistShare is that of those whose second change is made to what the first has brought about.
	twistShare = 35
	// mostTries bounds the rounds of mutants that are made for one proposal.
	mostTries = 3
)

// focusOf returns the parent's focus: on one rewrite, or on all of that kind.
func (p *proposer) focusOf(from parent) tree.Focus {
	focus := from.focus
	if pick.Chance(p, 35) {
		focus.Rewritten = from.sites[from.family.kind]
	}
	return focus
}

// aim looks for mutants that put a rewrite in a setting that it has seldom been tried in.
type aim struct {
	*proposer
	aspect setting.Aspect
	// group holds the mutators that are likeliest to change that.
	group tree.Group
	// old holds the parent's patterns, and size its size.
	old  map[uint64]bool
	size int
}

// aspects says how often each is aimed at, and with which mutators.
var aspects = [setting.NumAspects]struct {
	weight int
	group  tree.Group
}{
	setting.Operands:  {2, tree.Constants | tree.Expressions},
	setting.Sources:   {3, tree.Expressions},
	setting.Constants: {3, tree.Constants},
	setting.Guards:    {2, tree.Expressions | tree.Control},
	setting.Uses:      {1, tree.Anything},
	setting.Behaviour: {3, tree.Anything},
	setting.Memory:    {2, tree.Memory},
	setting.Company:   {3, tree.Memory | tree.Control},
}

func isAccessOrCall(in *mir.Instr) bool {
	return in.Op.IsCall() || in.Op == mir.OpFieldGet || in.Op == mir.OpFieldSet || in.Op == mir.OpNewBox
}

func (p *proposer) newAim(m *mir.Module, rewritten []*mir.Instr) *aim {
	drawn, _ := pick.Position(p, len(aspects), func(at int) int { return aspects[at].weight })
	aspect := setting.Aspect(drawn)
	if slices.ContainsFunc(rewritten, isAccessOrCall) && pick.Chance(p, 35) {
		aspect = setting.Memory
	}
	a := &aim{proposer: p, aspect: aspect, group: aspects[aspect].group, old: map[uint64]bool{}, size: m.Size()}
	for _, pattern := range a.patternsAt(m, rewritten) {
		a.old[pattern.Hash] = true
	}
	return a
}

func (a *aim) patternsAt(m *mir.Module, sites []*mir.Instr) (all []setting.Pattern) {
	program := setting.New(a.ctx, m, setup)
	for _, site := range sites[:min(len(sites), 2*mostSites)] {
		all = append(all, program.Patterns(site, a.aspect)...)
	}
	return all
}

// rate goes by a mutant's one best pattern, or those that add the most code would always win.
func (a *aim) rate(mutant *tree.Lowered) draft {
	const overhead = 4
	d, growth := draft{Lowered: mutant}, max(0, mutant.Module.Size()-a.size)
	for _, pattern := range a.patternsAt(mutant.Module, mutant.Rewritten()) {
		novelty := 1e9 * int(pattern.Weight) / ((1 + a.patterns[pattern.Hash]) * (overhead + growth))
		if novelty > d.novelty && !a.old[pattern.Hash] {
			d.patterns, d.novelty, d.with = []uint64{pattern.Hash}, novelty, pattern.With
		}
	}
	return d
}

// mutant varies a program.
func (p *proposer) mutant(from parent) *Candidate {
	if from.tree == nil {
		return p.editedMutant(from)
	}
	focus := p.focusOf(from)
	program, rewritten := from.tree.Focused(focus), focus.Rewritten
	largest, mostWaste := min(largestMutant, from.before.Size()+mostGrowth), waste(from.before)
	if pick.Chance(p, wasteShare) {
		mostWaste = largest
	}
	donor, _ := p.pool.choose(p)
	if donor.tree == nil {
		donor = from
	}
	target, rivals := p.newAim(from.before, rewritten), mutantRivals
	if len(rewritten) == 0 || pick.Chance(p, aimlessShare) {
		rivals, target.group = 1, tree.Anything
	}
	draw := func(program *tree.Program, count int, changes ...int) (drafts []draft) {
		for range count {
			lowered := program.Mutate(p, p.Generator, target.group, pick.One(p, changes...), donor.tree.Program).Lower()
			if lowered.Module.Size() <= largest && waste(lowered.Module) <= mostWaste {
				drafts = append(drafts, target.rate(lowered))
			}
		}
		return drafts
	}
	for range mostTries {
		var drafts []draft
		if rivals > 1 && target.group != tree.Constants && pick.Chance(p, twistShare) {
			// An optimizer mostly allows for a hazard in its plain form. So first find one, and then vary that.
			drafts = draw(program, rivals/2, 1)
			first, found := pick.Weighted(p, drafts, func(d draft) int { return min(d.novelty, 1) })
			if found && first.with != nil {
				drafts = draw(first.Focused(tree.Focus{Rewritten: first.Rewritten(), With: []*mir.Instr{first.with}, Narrow: true}), 2*rivals/3, 1, 1, 1, 2)
			}
		} else {
			drafts = draw(program, rivals, 1, 1, 1, 1, 2)
		}
		c := p.mostNovel(drafts, leastOfMutant)
		if c != nil {
			return c
		}
	}
	return nil
}

// editedMutant varies a program that has no tree.
func (p *proposer) editedMutant(from parent) *Candidate {
	const tries = 24
	twins := edit.New(p.ctx, from.before, from.after, from.family.kind, setup)
	reached := p.run(from.before).profile.Executed()
	for range tries {
		made, ok := twins.Edit(p)
		if !ok || made.Before.Size() > max(largestMutant, from.before.Size()) {
			continue
		}
		r := p.run(made.Before)
		if 100*r.profile.Executed() >= leastCoverage*reached && p.allows(made) && p.isFit(made.Before, r) {
			return &Candidate{Module: made.Trimmed(), driver: from.driver}
		}
	}
	return nil
}
