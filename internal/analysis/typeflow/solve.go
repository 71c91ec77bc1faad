package typeflow

import (
	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/mir"
)

// node is an instruction on the work list.
type node struct {
	*mir.Instr
	f          *Function
	block      int32
	queued     bool
	site       uint8 // 1 + the bit of the objects it makes, once it has one
	subscribed []*[]*node
}

// start queues all of a function, and indexes the users of each value.
func (f *Function) start() {
	n := f.Func.NumValues()
	f.facts, f.first = make([]Fact, n), make([]int32, n+1)
	f.nodes = make([]node, 0, f.Func.Size())
	for block, in := range f.Reached() {
		switch {
		case in.Op == mir.OpConst:
			f.facts[in.Dst].Types = in.Const.Type.Set()
		case in.Op != mir.OpJump && in.Op != mir.OpBranch && in.Op != mir.OpNop && in.Op != mir.OpDebug:
			f.nodes = append(f.nodes, node{Instr: in, f: f, block: int32(block)})
			for _, arg := range in.Args {
				f.first[arg]++
			}
		}
	}
	for v := range n {
		f.first[v+1] += f.first[v]
	}
	f.users = make([]*node, f.first[n])
	for i := len(f.nodes) - 1; i >= 0; i-- {
		for _, arg := range f.nodes[i].Args {
			f.first[arg]--
			f.users[f.first[arg]] = &f.nodes[i]
		}
	}
	for i := range f.nodes {
		f.analysis.wake(&f.nodes[i])
	}
}

func (a *Analysis) wake(nodes ...*node) {
	for _, n := range nodes {
		if !n.queued {
			n.queued = true
			a.queue = append(a.queue, n)
		}
	}
}

// subscribe puts n on a list of nodes to wake, once.
func (n *node) subscribe(list *[]*node) {
	for _, known := range n.subscribed {
		if known == list {
			return
		}
	}
	n.subscribed, *list = append(n.subscribed, list), append(*list, n)
}

func (a *Analysis) solve() {
	var round []*node
	for len(a.queue) > 0 {
		round, a.queue = a.queue, round[:0]
		for _, n := range round {
			n.queued = false
			fact := a.transfer(n)
			if n.Dst != mir.NoValue {
				n.f.widen(n.Dst, fact)
			}
		}
		if len(a.queue) == 0 {
			a.wakeReaders()
			a.redispatch()
		}
	}
}

func (f *Function) widen(v mir.Value, fact Fact) {
	fact = fact.or(f.facts[v])
	if fact != f.facts[v] {
		f.facts[v] = fact
		f.analysis.wake(f.users[f.first[v]:f.first[v+1]]...)
	}
}

func (n *node) arg(i int) Fact { return n.f.facts[n.Args[i]] }

func scalar(types mir.TypeSet) Fact { return Fact{Types: types} }

// transfer returns what an instruction can give, and records its effects.
func (a *Analysis) transfer(n *node) Fact {
	switch n.Op {
	case mir.OpCopy:
		return n.arg(0)
	case mir.OpSelect:
		return n.arg(1).or(n.arg(2))
	case mir.OpPhi:
		var fact Fact
		for i, label := range n.Labels {
			if n.f.IsPred(label, int(n.block)) {
				fact = fact.or(n.arg(i))
			}
		}
		return fact
	case mir.OpBinop:
		return scalar(binopTypes(n.Operator, n.arg(0).Types, n.arg(1).Types))
	case mir.OpCompare, mir.OpTypeCheck, mir.OpChecked, mir.OpCheckedCompare, mir.OpStaticLoad:
		return scalar(n.Op.Gives())
	case mir.OpUnop:
		return scalar(unopTypes(n.Operator, n.arg(0).Types))
	case mir.OpTypeCast:
		return n.arg(0).only(mir.Target(n.Name))
	case ssa.OpAssume:
	case mir.OpRet:
		a.returns(n)
	case mir.OpNewBox:
		return a.newBox(n)
	case mir.OpFieldGet:
		return a.loadField(n, n.Name).or(scalar(mir.Nulls))
	case ssa.OpSureField:
		return a.loadField(n, n.Name)
	case ssa.OpNotNull:
		return Fact{n.arg(0).Types &^ mir.Nulls, n.arg(0).Sites}
	case ssa.OpIsBox:
		return scalar(mir.Bools)
	case ssa.OpKnownBox:
		n.subscribe(&a.dispatchers)
		return a.boxesNamed(n.Name, n.arg(0))
	case mir.OpFieldSet:
		a.storeField(n, n.arg(0), n.Name, n.arg(1))
	case mir.OpVariantMake:
		return a.makeVariant(n)
	case mir.OpVariantTag:
		a.loadField(n, mir.VariantTagField) // for FieldSites
		return scalar(n.Op.Gives())
	case mir.OpVariantProject:
		a.loadField(n, mir.VariantTagField) // for FieldSites
		return a.loadField(n, mir.VariantPayloadField).or(scalar(mir.Nulls))
	case mir.OpWeakNew:
		return Fact{mir.Weaks, n.arg(0).Sites}
	case mir.OpWeakLoad:
		fact := n.arg(0)
		if fact.Types.Has(mir.Weaks) {
			fact.Types = fact.Types&^mir.Weaks | mir.References | mir.Nulls
		}
		return fact
	case mir.OpMethod:
		return a.method(n)
	case mir.OpCall, ssa.OpSureHelper:
		return a.callNamed(n, a.Symbols.Callee(n.Instr), n.Args)
	case mir.OpCallValue:
		return a.callValue(n)
	default:
		return a.undeclared(n)
	}
	return Fact{}
}

// undeclared is for an op that transfer has no case for. Only these two are sure to stop an engine.
func (a *Analysis) undeclared(n *node) Fact {
	if n.Op == mir.OpUnsupported || n.Op == ssa.OpUnknownName {
		return a.unsupported(n)
	}
	a.open = a.open || n.f.Called
	return anything
}

func (a *Analysis) unsupported(n *node) Fact {
	if a.options.StopsAtUnsupported {
		return Fact{}
	}
	a.open = a.open || n.f.Called
	return anything
}

func binopTypes(op mir.Operator, a, b mir.TypeSet) mir.TypeSet {
	result := a & b & op.Takes()
	if op != mir.Add {
		return result
	}
	if a.Has(mir.Ints) && b.Has(mir.Floats) || a.Has(mir.Floats) && b.Has(mir.Ints) {
		result |= mir.Floats
	}
	if a.Has(mir.Strings) && b.Has(^mir.Nulls) || b.Has(mir.Strings) && a.Has(^mir.Nulls) {
		result |= mir.Strings
	}
	return result
}

func unopTypes(op mir.Operator, a mir.TypeSet) mir.TypeSet {
	if op == mir.Not {
		return mir.Bools
	}
	return a & op.Takes()
}
