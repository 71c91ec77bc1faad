package shrink

import (
	"cmp"
	"slices"
	"strings"

	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/mir"
)

// respellings bring a shrunk module into one form, so that one bug tends to
// give one text. The second is for a failure that depends on names or order.
var respellings = []func(*mir.Module){
	func(m *mir.Module) {
		normalize(m)
		renumber(m)
	},
	renumber,
}

func normalize(m *mir.Module) {
	entry, err := m.Entry("")
	if err == nil && m.Function("main") == nil && len(m.Functions) == 1 && strings.HasPrefix(entry.Name, "Main.main") {
		entry.Name = "main"
	}
	slices.SortFunc(m.Functions, func(a, b *mir.Function) int { return cmp.Compare(b.Name, a.Name) })
	for _, f := range m.Functions {
		flow := mir.NewFlow(f)
		rank := func(l mir.Label) uint { return uint(flow.Rank[max(flow.Node(l), 0)]) }
		slices.SortStableFunc(f.Blocks, func(a, b *mir.Block) int { return cmp.Compare(rank(a.Label), rank(b.Label)) })
		for _, block := range f.Blocks {
			putPhisFirst(block)
		}
		uses := ssa.UseCounts(f)
		for _, in := range f.Instrs() {
			if in.Op.IsCall() && uses[in.Dst] == 0 {
				in.Dst = mir.NoValue
			}
			if in.Op == mir.OpMethod && mir.MethodAccess(mir.TypeArray, in.Name) == mir.ArrayLen {
				in.Name = "length"
			}
		}
	}
}

func putPhisFirst(block *mir.Block) {
	var phis, others []*mir.Instr
	for _, in := range block.Instrs {
		if in.Op == mir.OpPhi {
			phis = append(phis, in)
		} else {
			others = append(others, in)
		}
	}
	block.Instrs = append(phis, others...)
}

// renumber numbers values and blocks in the order that they stand. It leaves alone a
// function with an unsupported instruction, whose operands it could not renumber.
func renumber(m *mir.Module) {
	m.DropHints() // they name the old ids
	for _, f := range m.Functions {
		order, unsupported := slices.Clone(f.Params), false
		for _, in := range f.Instrs() {
			order, unsupported = append(order, in.Dst), unsupported || in.Op == mir.OpUnsupported
		}
		if unsupported {
			continue
		}
		for v := range f.NumValues() { // then those that are only mentioned
			order = append(order, mir.Value(v))
		}
		numbered, next := make([]bool, f.NumValues()), int64(1)
		if len(f.Params) > 0 { // Hakorune's reader wants them from 0
			next = 0
		}
		for _, v := range order {
			if v != mir.NoValue && !numbered[v] {
				f.SetValueID(v, next)
				numbered[v], next = true, next+1
			}
		}
		for label := range f.NumLabels() {
			f.SetBlockID(mir.Label(label), int64(len(f.Blocks)+label))
		}
		for i, block := range f.Blocks {
			f.SetBlockID(block.Label, int64(i))
		}
	}
}
