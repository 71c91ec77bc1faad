package native

import (
	"slices"

	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/internal/analysis/typeflow"
	"github.com/prepcheck/prepcheck/mir"
)

// A field is steady if it only ever holds one type, and is set before anything can read it. Its tag
// is then written when the box is made, and no access needs to look at it.

// steadyType returns the type of a field of the boxes from these sites, if it is steady. Only Fast code asks.
func (p *program) steadyType(sites typeflow.Sites, field string) (mir.Type, bool) {
	if p.tier != Fast || sites&(p.setLate[field]|p.analysis.Inputs) != 0 {
		return 0, false
	}
	return p.analysis.Field(sites, field).Types.Only()
}

// use is an instruction that names a value, and where that counts. For a phi, it is the end of the block before.
type use struct {
	*mir.Instr
	node, index int
}

func (p *program) findLateFields() {
	p.setLate = map[string]typeflow.Sites{}
	for _, f := range p.analysis.Functions {
		if !f.Called {
			continue
		}
		uses := usesOfNewBoxes(f)
		for _, in := range f.Reached() {
			if !makesUserBox(f, in) {
				continue
			}
			site := f.Fact(in.Dst).Sites
			fields, _ := p.fieldsAt(site)
			for _, field := range fields {
				if !isSetFirst(f, in.Dst, field, uses[in.Dst]) {
					p.setLate[field] |= site
				}
			}
		}
	}
}

func makesUserBox(f *typeflow.Function, in *mir.Instr) bool {
	return (in.Op == mir.OpNewBox || in.Op == mir.OpVariantMake) && in.Dst != mir.NoValue && f.Types(in.Dst) == mir.Boxes
}

// usesOfNewBoxes lists them so that one which dominates another comes first, phis aside.
func usesOfNewBoxes(f *typeflow.Function) map[mir.Value][]use {
	uses := map[mir.Value][]use{}
	for _, node := range f.Order {
		for index, in := range f.Func.Blocks[node].Instrs {
			for i, arg := range in.Args {
				if !makesUserBox(f, f.Source(arg)) {
					continue
				}
				at := use{in, node, index}
				if in.Op == mir.OpPhi {
					at.node = f.Node(in.Labels[i])
					at.index = len(f.Func.Blocks[at.node].Instrs)
				}
				uses[arg] = append(uses[arg], at)
			}
		}
	}
	return uses
}

// isSetFirst reports whether a store in the field of a new box comes before each use that could read it, or pass the box on.
func isSetFirst(f *typeflow.Function, box mir.Value, field string, uses []use) bool {
	storesInBox := func(u use) bool { return u.Op == mir.OpFieldSet && u.Args[1] != box }
	first := slices.IndexFunc(uses, func(u use) bool { return storesInBox(u) && u.Name == field })
	if first < 0 {
		return false
	}
	store := uses[first]
	for _, u := range uses {
		readsOther := (u.Op == mir.OpFieldGet || u.Op == ssa.OpSureField) && u.Name != field
		later := f.Dominates(store.node, u.node) && (store.node != u.node || store.index < u.index)
		if !storesInBox(u) && !readsOther && !later {
			return false
		}
	}
	return true
}
