package profile

import (
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
)

var quirkTraits = map[interp.Quirks]Traits{
	interp.StoredNull: StoredNulls, interp.StoredFloat: StoredFloats, interp.Identity: Identity, interp.WideSearch: WideSearch,
	interp.Abort: Aborts, interp.BoxText: BoxText, interp.RoundedEqual: RoundedEquality, interp.OddArguments: OddArguments,
	interp.RepeatedText: RepeatedText, interp.ReleasedValues: Releases,
}

// ofRun returns the traits that show in a run of the module.
func ofRun(m *mir.Module, run *interp.Profile) Traits {
	var traits Traits
	for quirk, trait := range quirkTraits {
		traits |= when(run.Quirks&quirk != 0, trait)
	}
	for i, f := range m.Functions {
		traits |= ofCollectionCalls(f, &run.Functions[i])
	}
	return traits
}

func ofCollectionCalls(f *mir.Function, run *interp.FunctionProfile) Traits {
	var traits Traits
	tested, used := usesOf(f)
	for b, block := range f.Blocks {
		for i, in := range block.Instrs {
			site := run.At(b, i)
			if site.Collection == 0 {
				continue
			}
			traits |= when(site.Ordinary < site.Collection, Edges)
			for receiver := range (site.Receivers & mir.Collections).Each() {
				access := mir.MethodAccess(receiver, in.Name)
				stores := access == mir.ArraySet || access == mir.ArrayPush || access == mir.MapSet
				traits |= when(stores && (tested[in.Dst] || used[in.Dst]) || access == mir.MapHas && used[in.Dst], Results)
			}
		}
	}
	return traits
}

// usesOf marks the values whose truth is tested, and those that are used in another way.
func usesOf(f *mir.Function) (tested, used []bool) {
	tested, used = make([]bool, f.NumValues()), make([]bool, f.NumValues())
	for _, in := range f.Instrs() {
		testsFirst := in.Op == mir.OpBranch || in.Op == mir.OpSelect || in.Operator == mir.Not
		for i, v := range in.Reads() {
			if i == 0 && testsFirst {
				tested[v] = true
			} else {
				used[v] = true
			}
		}
	}
	return tested, used
}
