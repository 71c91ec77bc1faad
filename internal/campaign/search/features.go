package search

import (
	"context"
	"slices"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/internal/campaign/search/tree"
	"github.com/prepcheck/prepcheck/internal/rewrite/change"
	"github.com/prepcheck/prepcheck/internal/rewrite/setting"
	"github.com/prepcheck/prepcheck/mir"
)

// class is a sort of feature: an aspect of a rewrite's setting, or one of these.
type class uint8

const (
	lines    = class(setting.NumAspects) + iota // a line of the optimizer that ran
	founders                                    // a kind of rewrite in one program from the grammar
	numClasses
)

// rule stands for one rule of the optimizer, as far as that can be told. The lines of a file count as one.
type rule struct {
	kind    string
	context setting.Context
}

// feature is one thing that was seen of an optimizer.
type feature struct {
	rule
	class class
	hash  uint64
}

// sighting is a feature with its place in a program.
type sighting struct {
	feature
	focus tree.Focus
}

// Of one program, so many kinds of rewrite are looked at, and so many places of each.
const mostKinds, mostSites = 8, 4

// study finds what a program that the optimizer got right shows of it.
func (l *lesson) study(r *check.Result) {
	var rewrites []change.Rewrite
	if r.Changed {
		rewrites = change.Causes(change.Rewrites(change.Match(l.Module, r.After)))
	}
	if len(rewrites) == 0 && len(r.PassLines) == 0 {
		return
	}
	e := &entry{before: l.Module, after: r.After, tree: l.tree, driver: l.driver, recipe: l.recipe, generation: l.generation, sites: map[string][]*mir.Instr{}}
	if l.tree != nil {
		e.driver = l.tree.Program
	}
	for _, rewrite := range rewrites {
		e.addSite(rewrite)
	}
	e.cost = costOf(l.Candidate, rewrites, r) + costPerKind*len(e.kinds)
	l.entry = e
	for _, line := range r.PassLines {
		l.sightings = append(l.sightings, sighting{feature: feature{rule{kind: line.Path}, lines, uint64(line.Line)}})
	}
	program, shape := setting.New(context.Background(), l.Module, setup), outline(l.Module)
	for _, kind := range e.kinds[:min(len(e.kinds), mostKinds)] {
		l.studyKind(program, kind, shape)
	}
	slices.Sort(l.tested)
	l.tested = slices.Compact(l.tested)
}

// outline is the same for programs with the same sorts of instruction in the same order, whatever their constants and inputs.
func outline(m *mir.Module) (hash uint64) {
	for _, f := range m.Functions {
		for _, in := range f.Instrs() {
			if in.Op != mir.OpConst && in.Op != mir.OpJump && in.Op != mir.OpRet && !mir.IsPrint(in.Name) {
				hash = change.Mix(hash, change.Hash(change.Shape(in)))
			}
		}
	}
	return hash
}

func (e *entry) addSite(rewrite change.Rewrite) {
	kind, near := rewrite.Kind(), rewrite.Near()
	if !slices.Contains(e.kinds, kind) {
		e.kinds = append(e.kinds, kind)
	}
	if near != nil && !slices.Contains(e.sites[kind], near.Instr) {
		e.sites[kind] = append(e.sites[kind], near.Instr)
	}
}

func (l *lesson) studyKind(program *setting.Program, kind string, shape uint64) {
	sites := l.entry.sites[kind]
	if len(sites) == 0 {
		l.sightings = append(l.sightings, sighting{feature: feature{rule{kind: kind}, class(setting.Operands), 0}})
	}
	hasBetterAncestor := l.tree == nil && l.driver != nil // which has a tree, and so more mutators
	for at, site := range sites[:min(len(sites), mostSites)] {
		made := rule{kind, program.Context(site)}
		if l.generation == 0 {
			l.sightings = append(l.sightings, sighting{feature{made, founders, shape}, tree.Focus{Rewritten: sites[at : at+1]}})
		}
		for aspect := range setting.NumAspects {
			for _, pattern := range program.Patterns(site, aspect) {
				l.tested = append(l.tested, pattern.Hash)
				if (pattern.Weight == setting.Coarse || aspect == setting.Guards && pattern.Weight == setting.Plain) && (aspect == setting.Operands || !hasBetterAncestor) {
					focus := tree.Focus{Rewritten: sites[at : at+1], With: []*mir.Instr{pattern.With}}
					l.sightings = append(l.sightings, sighting{feature{made, class(aspect), pattern.Hash}, focus})
				}
			}
		}
	}
}
