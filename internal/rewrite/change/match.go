// Package change works out what an optimizer did to a module, from the two
// modules alone. It goes by the ids of values if the optimizer has kept them,
// and else by what each instruction computes.
package change

import (
	"hash/fnv"
	"slices"

	"github.com/prepcheck/prepcheck/internal/base/cfg"
	"github.com/prepcheck/prepcheck/mir"
)

// Side is one form of a function, with its reachable instructions in a row.
type Side struct {
	*mir.Flow
	// Position is the function's in its module.
	Position int
	Forest   *cfg.Forest
	Instrs   []Placed

	defs []int // for each value, its instruction; or -1
}

// Placed is an instruction with its place.
type Placed struct {
	*mir.Instr
	// Node is the position of its block, Index its own in that, and Depth the number of loops round it.
	Node, Index, Depth int
	// Twin is the same instruction on the other side, or -1.
	Twin int
}

// NewSide prepares a valid function.
func NewSide(f *mir.Function, position int) *Side {
	s := &Side{Flow: mir.NewFlow(f), Position: position, Instrs: make([]Placed, 0, f.Size()), defs: make([]int, f.NumValues())}
	for v := range s.defs {
		s.defs[v] = -1
	}
	s.Forest = s.Loops()
	for _, node := range s.Order {
		for i, in := range f.Blocks[node].Instrs {
			if in.Dst != mir.NoValue {
				s.defs[in.Dst] = len(s.Instrs)
			}
			s.Instrs = append(s.Instrs, Placed{in, node, i, s.Forest.Depth(node), -1})
		}
	}
	return s
}

// Def returns the instruction that defines v, or nil for a parameter.
func (s *Side) Def(v mir.Value) *Placed {
	if s.defs[v] < 0 {
		return nil
	}
	return &s.Instrs[s.defs[v]]
}

// IsRead reports whether any instruction reads v.
func (s *Side) IsRead(v mir.Value) bool {
	return slices.ContainsFunc(s.Instrs, func(in Placed) bool { return slices.Contains(in.Reads(), v) })
}

// root follows copies back.
func (s *Side) root(v mir.Value) mir.Value {
	for s.Def(v) != nil && s.Def(v).Op == mir.OpCopy {
		v = s.Def(v).Args[0]
	}
	return v
}

// Pair is a function before and after.
type Pair struct {
	Before, After *Side
	// Values gives, for each value before, the same value after, or NoValue.
	Values []mir.Value
	// KeepsIDs is set if the optimizer has not renumbered the function's values.
	KeepsIDs bool
	// SwapsIDs is set if it has given the ids of some to others.
	SwapsIDs bool

	nodes []int // for each block before, where most of it is after; or -1
}

// Match pairs the functions of two valid modules by their names, and then their instructions.
func Match(before, after *mir.Module) (pairs []*Pair) {
	positions := after.ByName()
	for i, f := range before.Functions {
		j, kept := positions[f.Name]
		if kept {
			pairs = append(pairs, matchFunction(NewSide(f, i), NewSide(after.Functions[j], j)))
		}
	}
	return pairs
}

func matchFunction(before, after *Side) *Pair {
	p := &Pair{Before: before, After: after, Values: make([]mir.Value, before.Func.NumValues())}
	p.matchByID()
	// Instructions whose operands are alike to a greater depth get the first choice.
	prints := [2][][]uint64{fingerprints(before), fingerprints(after)}
	if p.KeepsIDs {
		operands := [2][]uint64{before.withOperandIDs(prints[0][0]), after.withOperandIDs(prints[1][0])}
		p.matchByKey(before.withBlockIDs(operands[0]), after.withBlockIDs(operands[1]))
		p.matchByKey(before.withBlockIDs(prints[0][0]), after.withBlockIDs(prints[1][0]))
		p.matchByKey(operands[0], operands[1])
	}
	for depth := fingerprintDepth; depth >= 0; depth-- {
		p.matchByKey(prints[0][depth], prints[1][depth])
	}
	if p.KeepsIDs { // as when a method without a result becomes a helper
		p.matchByKey(before.readsOfEffects(0), after.readsOfEffects(1))
	}
	for i, param := range before.Func.Params {
		if len(before.Func.Params) == len(after.Func.Params) {
			p.Values[param] = after.Func.Params[i]
		}
	}
	p.matchBlocks()
	return p
}

// ValueAt returns what stands for v near an instruction of the original, or NoValue. Its
// readers tell that best, as an optimizer that reshapes a loop gives it new phis.
func (p *Pair) ValueAt(v mir.Value, near *Placed) mir.Value {
	same := p.Values[v]
	for _, in := range p.Before.Instrs {
		at := slices.Index(in.Reads(), v)
		if at < 0 || in.Twin < 0 || in.Op == mir.OpPhi || in.Depth != near.Depth {
			continue
		}
		twin := p.After.Instrs[in.Twin]
		if twin.Depth != in.Depth || !sameOperation(in.Instr, twin.Instr) || len(twin.Args) != len(in.Args) {
			continue
		}
		if in.Node == near.Node {
			return twin.Args[at]
		}
		if same == mir.NoValue {
			same = twin.Args[at]
		}
	}
	return same
}

func (p *Pair) link(i, j int) {
	a, b := &p.Before.Instrs[i], &p.After.Instrs[j]
	a.Twin, b.Twin = j, i
	if a.Dst != mir.NoValue {
		p.Values[a.Dst] = b.Dst
	}
}

// matchByID pairs the values with one id, if most of those are the same instruction.
func (p *Pair) matchByID() {
	byID := make(map[int64]int, len(p.After.Instrs))
	for j, in := range p.After.Instrs {
		if in.Dst != mir.NoValue {
			byID[p.After.Func.ValueID(in.Dst)] = j
		}
	}
	var links [][2]int
	alike := 0
	for i, in := range p.Before.Instrs {
		if in.Dst == mir.NoValue {
			continue
		}
		j, kept := byID[p.Before.Func.ValueID(in.Dst)]
		if !kept {
			continue
		}
		links = append(links, [2]int{i, j})
		other := p.After.Instrs[j]
		if sameOperation(in.Instr, other.Instr) || other.Op == mir.OpCopy {
			alike++
		}
	}
	p.SwapsIDs = len(links) > 0 && p.swapsIDs(links)
	mostAreAlike := 3*alike >= 2*len(links) || alike == len(links)-1
	p.KeepsIDs = alike > 0 && mostAreAlike && !p.SwapsIDs
	if p.KeepsIDs {
		for _, link := range links {
			p.link(link[0], link[1])
		}
	}
}

// swapsIDs reports whether many operations have lost their id and turn up under another's, which rewrites seldom cause.
func (p *Pair) swapsIDs(links [][2]int) bool {
	lost, gained := map[uint64]int{}, map[uint64]int{}
	for _, link := range links {
		before, after := p.Before.Instrs[link[0]].Instr, p.After.Instrs[link[1]].Instr
		if !sameOperation(before, after) {
			lost[operationKey(before)]++
			gained[operationKey(after)]++
		}
	}
	swapped := 0
	for key, count := range lost {
		swapped += min(count, gained[key])
	}
	return 3*swapped >= len(links) || swapped >= 2 && 5*swapped >= len(links)
}

func operationKey(in *mir.Instr) uint64 {
	return Mix(uint64(in.Op), uint64(in.Operator), Hash(in.Name), uint64(in.Const.Type), uint64(in.Const.Bits), Hash(in.Const.Text))
}

func sameOperation(a, b *mir.Instr) bool {
	return a.Op == b.Op && a.Operator == b.Operator && a.Name == b.Name && a.Const == b.Const
}

// matchByKey pairs, in order, the instructions that are left and have equal keys.
func (p *Pair) matchByKey(before, after []uint64) {
	isOpen := func(in Placed) bool { return in.Twin < 0 && (!p.KeepsIDs || in.Dst == mir.NoValue) }
	waiting := map[uint64][]int{}
	for j, in := range p.After.Instrs {
		if isOpen(in) {
			waiting[after[j]] = append(waiting[after[j]], j)
		}
	}
	for i, in := range p.Before.Instrs {
		if !isOpen(in) || len(waiting[before[i]]) == 0 {
			continue
		}
		p.link(i, waiting[before[i]][0])
		waiting[before[i]] = waiting[before[i]][1:]
	}
}

func (s *Side) withOperandIDs(keys []uint64) []uint64 {
	read := slices.Clone(keys)
	for i, in := range s.Instrs {
		for _, v := range in.Reads() {
			read[i] = Mix(read[i], uint64(s.Func.ValueID(v)))
		}
	}
	return read
}

// readsOfEffects gives keys that are equal for calls with the same operands, and for nothing else on the other side.
func (s *Side) readsOfEffects(side uint64) []uint64 {
	keys := s.withOperandIDs(make([]uint64, len(s.Instrs)))
	for i, in := range s.Instrs {
		if !in.Op.IsCall() || mir.IsPrint(in.Name) {
			keys[i] = side + 1
		}
	}
	return keys
}

func (s *Side) withBlockIDs(keys []uint64) []uint64 {
	placed := make([]uint64, len(keys))
	for i, in := range s.Instrs {
		placed[i] = Mix(keys[i], uint64(s.Func.BlockID(s.Func.Blocks[in.Node].Label)))
	}
	return placed
}

const fingerprintDepth = 2

// fingerprints gives, for each depth, a hash of each instruction with its operands to that depth.
func fingerprints(s *Side) [][]uint64 {
	prints := make([][]uint64, fingerprintDepth+1)
	for depth := range prints {
		prints[depth] = make([]uint64, len(s.Instrs))
		for i, in := range s.Instrs {
			if depth == 0 {
				prints[0][i] = operationKey(in.Instr)
				continue
			}
			sum := uint64(0)
			for at, v := range in.Reads() {
				operand, def := uint64(0), s.defs[s.root(v)]
				if def >= 0 {
					operand = prints[depth-1][def]
				}
				if in.Op == mir.OpPhi {
					at = 0 // the order of its inputs means nothing
				}
				sum += Mix(operand, uint64(at))
			}
			prints[depth][i] = Mix(prints[0][i], sum)
		}
	}
	return prints
}

// matchBlocks takes a block to be the one with its id, or else where its last instruction has gone.
func (p *Pair) matchBlocks() {
	p.nodes = slices.Repeat([]int{-1}, len(p.Before.Func.Blocks))
	settled := make([]bool, len(p.nodes))
	for _, in := range p.Before.Instrs {
		if in.Twin < 0 || settled[in.Node] || in.Op == mir.OpJump && p.nodes[in.Node] >= 0 && p.blockID(in) != p.twinBlockID(in) {
			continue
		}
		p.nodes[in.Node] = p.After.Instrs[in.Twin].Node
		settled[in.Node] = p.KeepsIDs && p.blockID(in) == p.twinBlockID(in)
	}
}

func (p *Pair) blockID(in Placed) int64 {
	return p.Before.Func.BlockID(p.Before.Func.Blocks[in.Node].Label)
}

func (p *Pair) twinBlockID(in Placed) int64 {
	return p.After.Func.BlockID(p.After.Func.Blocks[p.After.Instrs[in.Twin].Node].Label)
}

// Hash hashes a text, the same on every run.
func Hash(text string) uint64 {
	h := fnv.New64a()
	_, _ = h.Write([]byte(text)) // a hash takes all that it is given
	return h.Sum64()
}

// Mix hashes some numbers, the same on every run.
func Mix(parts ...uint64) (h uint64) {
	for _, part := range parts {
		h = (h ^ part + 0x9e3779b97f4a7c15) * 0xff51afd7ed558ccd
		h ^= h >> 32
	}
	return h
}
