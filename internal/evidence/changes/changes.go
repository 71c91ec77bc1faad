// Package changes finds the code that an optimizer changed in a way that may matter.
//
// Each function is reduced to its steps: the instructions that have an effect, may trap or read
// the heap, and the branches and joins between them. Copies, constants, dead code, unreachable
// code and the place of a pure operation are no steps. A step is changed if the other side has none
// that does the same to the same values after the same step. So with no changed step, the two are one
// function. The package shares no analysis with any optimizer, and computes constants on the interpreter.
package changes

import (
	"maps"
	"slices"

	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// Side is the original or the optimized module.
type Side uint8

// The sides.
const (
	Before Side = iota
	After
)

// Function is a function that is not the same on both sides, to the letter.
type Function struct {
	Name string
	// Code is nil for the side that lacks it. Position is its place in that module's Functions.
	Code     [2]*mir.Function
	Position [2]int
	// Sites lists the changed steps of both sides.
	Sites []Site
	// Twins maps a branch to the one that stands for it on the other side.
	Twins map[*mir.Instr]*mir.Instr
	// Entries lists the changed entries of the static tables that it reads.
	Entries []Entry
}

// Site is a changed step.
type Site struct {
	Side         Side
	Block, Index int
	// Arm is the label that a branch must take, from 1; or 0 for any.
	Arm int
	// Ends is set if nothing follows it in its block.
	Ends bool
	// Answer, if set, is the kind of result that the instruction must give.
	Answer interp.Answers
}

// Passed reports whether a run got through the site. An instruction that only trapped has not been tested.
func (s Site) Passed(ran *interp.FunctionProfile) bool {
	at := ran.At(s.Block, s.Index)
	switch {
	case s.Answer != 0:
		return at.Gave&s.Answer != 0
	case s.Arm != 0:
		return at.Arms&(1<<(s.Arm-1)) != 0
	case s.Ends:
		return at.Runs > 0
	}
	return ran.At(s.Block, s.Index+1).Runs > 0
}

// Place says where a site is.
func (f *Function) Place(s Site) outcome.Place {
	block := f.Code[s.Side].Blocks[s.Block]
	return outcome.Place{Function: f.Code[s.Side], Block: block.Label, Index: s.Index, Instr: block.Instrs[s.Index]}
}

// Between lists the changed functions of two valid modules.
func Between(before, after *mir.Module) []*Function {
	names := newNames()
	scopes := [2]*scope{newScope(before, names), newScope(after, names)}
	sameScope := scopes[Before].all == scopes[After].all && before.Equal(after.Declarations)
	var changed []*Function
	positions := after.ByName()
	for position, code := range before.Functions {
		f := &Function{Name: code.Name, Code: [2]*mir.Function{code}, Position: [2]int{position}}
		other, kept := positions[code.Name]
		if !kept {
			changed = append(changed, f)
			continue
		}
		delete(positions, code.Name)
		f.Code[After], f.Position[After] = after.Functions[other], other
		verbatim := identical(code, f.Code[After])
		if verbatim && sameScope {
			continue
		}
		f.compare([2]*reduced{reduce(code, scopes[Before]), reduce(f.Code[After], scopes[After])})
		f.Entries = changedEntries(code, scopes)
		if !verbatim || len(f.Sites) > 0 {
			changed = append(changed, f)
		}
	}
	for _, position := range slices.Sorted(maps.Values(positions)) {
		code := after.Functions[position]
		added := &Function{Name: code.Name, Code: [2]*mir.Function{After: code}, Position: [2]int{After: position}}
		added.Sites = reduce(code, scopes[After]).outline(byID, nil).missingFrom(&outline{}, After)
		changed = append(changed, added)
	}
	return changed
}

// compare matches values and joins by their ids or, if the optimizer has renumbered them, by their order.
func (f *Function) compare(sides [2]*reduced) {
	for _, naming := range []naming{byID, byOrder} {
		before, after := outlines(sides, naming)
		sites := append(before.missingFrom(after, Before), after.missingFrom(before, After)...)
		if len(sites) > 0 {
			sites = slices.Concat(sites, before.answersOwed(after, Before), after.answersOwed(before, After))
		}
		if naming == byID || len(sites) < len(f.Sites) {
			f.Sites, f.Twins = sites, twins(before, after)
		}
		if len(f.Sites) == 0 {
			return
		}
	}
}

// outlines sets apart each phi whose inputs differ, so that all its uses count as changed.
func outlines(sides [2]*reduced, naming naming) (before, after *outline) {
	const mostRounds = 8
	before = sides[Before].outline(naming, nil)
	apart := map[name]bool{}
	for round := 0; ; round++ {
		after = sides[After].outline(naming, apart)
		known := len(apart)
		for phi, inputs := range after.phiInputs {
			others, shared := before.phiInputs[phi]
			if shared && (round == mostRounds || !maps.Equal(inputs, others)) {
				apart[phi] = true
			}
		}
		if len(apart) == known {
			return before, after
		}
	}
}

// twins pairs branches by what they test, or else by the id of their condition, or by those of their targets.
func twins(before, after *outline) map[*mir.Instr]*mir.Instr {
	paired := map[*mir.Instr]*mir.Instr{}
	for way := range len(branch{}.names) {
		candidates := map[name]*mir.Instr{}
		for _, b := range after.branches {
			candidates[b.names[way]] = b.instr
		}
		for _, b := range before.branches {
			twin := candidates[b.names[way]]
			if twin != nil && paired[twin] == nil && paired[b.instr] == nil {
				paired[b.instr], paired[twin] = twin, b.instr
			}
		}
	}
	return paired
}

// Identical reports whether two modules have the same code, to the letter.
func Identical(a, b *mir.Module) bool {
	return a == b || a.Equal(b.Declarations) && slices.EqualFunc(a.Functions, b.Functions, identical)
}

func identical(f, g *mir.Function) bool {
	sameValue := func(a, b mir.Value) bool {
		if a == mir.NoValue || b == mir.NoValue {
			return a == b
		}
		return f.ValueID(a) == g.ValueID(b)
	}
	sameLabel := func(a, b mir.Label) bool { return f.BlockID(a) == g.BlockID(b) }
	sameInstr := func(a, b *mir.Instr) bool {
		return a.Op == b.Op && a.Operator == b.Operator && a.Name == b.Name && a.Const == b.Const && a.Extern == b.Extern &&
			sameValue(a.Dst, b.Dst) && slices.EqualFunc(a.Args, b.Args, sameValue) && slices.EqualFunc(a.Labels, b.Labels, sameLabel) &&
			(a.Op != mir.OpUnsupported || f.InstrText(a) == g.InstrText(b))
	}
	sameBlock := func(a, b *mir.Block) bool {
		return sameLabel(a.Label, b.Label) && slices.EqualFunc(a.Instrs, b.Instrs, sameInstr)
	}
	return f.Name == g.Name && slices.EqualFunc(f.Params, g.Params, sameValue) && slices.EqualFunc(f.Blocks, g.Blocks, sameBlock)
}

// ReadsParameters reports whether what f does may depend on its arguments.
func ReadsParameters(m *mir.Module, f *mir.Function) bool {
	r := reduce(f, newScope(m, newNames()))
	return slices.ContainsFunc(f.Params, func(param mir.Value) bool { return r.used[param] })
}
