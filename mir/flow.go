package mir

import "github.com/prepcheck/prepcheck/internal/base/cfg"

// Flow is the control-flow graph of a function, as it was when the Flow was
// made. Its nodes are positions in Blocks. A branch with equal targets is one edge.
type Flow struct {
	*cfg.Graph
	Func *Function

	nodes []int
}

// NewFlow analyses f. Jumps to blocks that do not exist are left out.
func NewFlow(f *Function) *Flow {
	ints := make([]int, f.NumLabels()+2*len(f.Blocks))
	flow := &Flow{Func: f, nodes: ints[:f.NumLabels()]}
	for label := range flow.nodes {
		flow.nodes[label] = -1
	}
	for node, block := range f.Blocks {
		flow.nodes[block.Label] = node
	}
	edges := ints[f.NumLabels():]
	succs := make([][]int, len(f.Blocks))
	for node, block := range f.Blocks {
		targets := edges[2*node : 2*node : 2*node+2]
		end := block.Terminator()
		if end != nil {
			for _, label := range end.Labels {
				to := flow.nodes[label]
				if to >= 0 && (len(targets) == 0 || targets[0] != to) {
					targets = append(targets, to)
				}
			}
		}
		succs[node] = targets
	}
	flow.Graph = cfg.New(succs)
	return flow
}

// Node returns the position of the block with that label, or -1.
func (fl *Flow) Node(l Label) int { return fl.nodes[l] }

// IsPred reports whether the block labelled from is a reachable predecessor of
// node. A phi's inputs from any other block are ignored.
func (fl *Flow) IsPred(from Label, node int) bool {
	pred := fl.nodes[from]
	if pred < 0 || !fl.Reachable(pred) {
		return false
	}
	succs := fl.Succs[pred]
	return len(succs) > 0 && (succs[0] == node || succs[len(succs)-1] == node)
}

// Def is the place where a value is defined.
type Def struct {
	// Instr is nil for a parameter, and for a value that no reachable block defines.
	Instr *Instr
	// Node is the position of the block: 0 for a parameter, -1 if undefined.
	Node int32
	// Index is the position in the block, or -1 for a parameter.
	Index int32
}

// Defs returns the definition of each value, indexed by Value. Only reachable
// blocks count: the others may define anything, even twice.
func (fl *Flow) Defs() []Def {
	defs := make([]Def, fl.Func.NumValues())
	for v := range defs {
		defs[v].Node = -1
	}
	for _, param := range fl.Func.Params {
		defs[param] = Def{Index: -1}
	}
	for _, node := range fl.Order {
		for i, in := range fl.Func.Blocks[node].Instrs {
			if in.Dst != NoValue {
				defs[in.Dst] = Def{in, int32(node), int32(i)}
			}
		}
	}
	return defs
}
