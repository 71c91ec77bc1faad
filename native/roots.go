package native

import (
	"math/big"
	"slices"

	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/native/internal/lir"
	"github.com/prepcheck/prepcheck/native/internal/speculate"
)

// The collector has to be told of the references that code holds. The other tiers store each one in a frame
// of roots as it is defined. Fast code pushes those that are still needed, and only where it may collect:
// around a call of a function that may, and in a collection that is due at the end of a block.

// mostPushes bounds the code for that. A function that would need more gets a frame.
const mostPushes = 4000

// pushes holds the references that are needed after each such call, and before each such block's terminator.
type pushes map[*mir.Instr][]mir.Value

// liveness finds the references of one function that are still needed. A set has a bit for each.
type liveness struct {
	*lowerer
	references []mir.Value
	bits       map[mir.Value]int
	atStart    []big.Int // of each block, after its phis
}

// planPushes returns nil for a function that needs a frame.
func (l *lowerer) planPushes() pushes {
	if l.tier != Fast {
		return nil
	}
	live := &liveness{lowerer: l, bits: map[mir.Value]int{}, atStart: make([]big.Int, len(l.f.Func.Blocks))}
	for changed := true; changed; {
		changed = false
		for _, node := range slices.Backward(l.f.Order) {
			needed := live.walkBack(node, func(*mir.Instr, *big.Int) {})
			changed = changed || needed.Cmp(&live.atStart[node]) != 0
			live.atStart[node] = *needed
		}
	}
	plan, total := pushes{}, 0
	for _, node := range l.f.Order {
		collectsAtEnd := l.endsInSafepoint(l.f, node)
		live.walkBack(node, func(in *mir.Instr, needed *big.Int) {
			if total <= mostPushes && (in.Op.IsTerminator() && collectsAtEnd || l.callsCollector(in)) {
				plan[in] = live.list(needed)
				total += len(plan[in])
			}
		})
	}
	if total > mostPushes {
		return nil
	}
	return plan
}

func (l *lowerer) callsCollector(in *mir.Instr) bool {
	for _, callee := range l.f.Callees(in) {
		if l.collects[callee] {
			return true
		}
	}
	return false
}

// walkBack shows visit what is needed across each instruction of a block, and returns what is needed at its start.
func (live *liveness) walkBack(node int, visit func(*mir.Instr, *big.Int)) *big.Int {
	block, needed := live.f.Func.Blocks[node], new(big.Int)
	for _, succ := range live.f.Succs[node] {
		onEdge := new(big.Int).Set(&live.atStart[succ])
		for _, phi := range live.phis[succ] {
			live.drop(onEdge, phi.Dst)
		}
		for _, phi := range live.phis[succ] {
			live.add(onEdge, phi.Incoming(block.Label))
		}
		needed.Or(needed, onEdge)
	}
	for _, in := range slices.Backward(block.Instrs) {
		if in.Op == mir.OpPhi {
			continue
		}
		live.drop(needed, in.Dst)
		if !in.Op.IsTerminator() {
			visit(in, needed)
		}
		for _, arg := range in.Reads() {
			live.add(needed, arg)
		}
		if in.Op.IsTerminator() {
			visit(in, needed)
		}
	}
	return needed
}

// add notes that v is needed. An address inside a collection needs the collection.
func (live *liveness) add(needed *big.Int, v mir.Value) {
	source := live.f.Source(v)
	if speculate.GivesAddress(source) {
		v = source.Args[0]
	}
	if source.Op == mir.OpConst || !live.f.Types(v).Has(heapTypes) {
		return
	}
	bit, known := live.bits[v]
	if !known {
		bit = len(live.references)
		live.bits[v], live.references = bit, append(live.references, v)
	}
	needed.SetBit(needed, bit, 1)
}

func (live *liveness) drop(needed *big.Int, v mir.Value) {
	bit, known := live.bits[v]
	if known {
		needed.SetBit(needed, bit, 0)
	}
}

func (live *liveness) list(needed *big.Int) []mir.Value {
	var values []mir.Value
	for bit := range needed.BitLen() {
		if needed.Bit(bit) != 0 {
			values = append(values, live.references[bit])
		}
	}
	return values
}

// keeping builds code during which the values are roots.
func (l *lowerer) keeping(values []mir.Value, build func()) {
	if len(values) == 0 {
		build()
		return
	}
	l.numRoots = max(l.numRoots, int64(len(values)))
	top := l.Save(l.runtime("RootTop")[0])
	for _, v := range values {
		l.runtime("PushRoot", l.values[v].tag, l.values[v].bits)
	}
	build()
	l.runtime("LeaveFrame", top)
}

// collectBefore builds the safepoint before a terminator, if it has one.
func (l *lowerer) collectBefore(end *mir.Instr) {
	values, collects := l.pushes[end]
	if !collects {
		return
	}
	collect := func() { l.runtime("Collect") }
	l.If(lir.Expect(l.runtime("CollectionIsDue")[0], 0), func() { l.keeping(values, collect) }, nil)
}

// rootParams does nothing where the caller is sure to have a root for each.
func (l *lowerer) rootParams() {
	if !l.hasWeak && l.tier != Fast {
		return
	}
	for _, param := range l.f.Func.Params {
		l.root(param)
	}
}
