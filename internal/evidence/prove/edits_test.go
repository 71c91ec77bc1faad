package prove_test

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/prepcheck/prepcheck/mir"
)

var edgeConstants = []mir.Const{
	{}, mir.Bool(true), mir.Bool(false), mir.Int(0), mir.Int(1), mir.Int(-1), mir.Int(2), mir.Int(3), mir.Int(64), mir.Int(255), mir.Int(1 << 32),
	mir.Int(math.MaxInt64), mir.Int(math.MinInt64), mir.Float(0), mir.Float(math.Copysign(0, -1)), mir.Float(1), mir.Float(-2.5), mir.Float(0x1p63),
	mir.String(""), mir.String("1"), mir.String(" 2 "), mir.String("héllo"), mir.String("l"), mir.String("void"), mir.String("x"),
}

func pick[T any](r *rand.Rand, choices []T) T { return choices[r.IntN(len(choices))] }

// damage makes one small change, which may leave the module invalid.
func damage(r *rand.Rand, m *mir.Module) {
	f := pick(r, m.Functions)
	for range 2 { // large functions are likelier
		other := pick(r, m.Functions)
		if other.Size() > f.Size() {
			f = other
		}
	}
	var places [][2]int
	for b, block := range f.Blocks {
		for i := range block.Instrs {
			places = append(places, [2]int{b, i})
		}
	}
	at := r.IntN(len(places))
	near := max(0, at-r.IntN(12))
	block, i := f.Blocks[places[at][0]], places[at][1]
	in, other := block.Instrs[i], f.Blocks[places[near][0]].Instrs[places[near][1]]
	switch choice := r.IntN(9); {
	case choice == 0:
		block.Instrs = slices.Delete(block.Instrs, i, i+1)
	case choice == 1 && in.Op != mir.OpPhi: // move it up
		block.Instrs = slices.Delete(block.Instrs, i, i+1)
		target := f.Blocks[places[max(0, at-r.IntN(40))][0]]
		target.Instrs = slices.Insert(target.Instrs, r.IntN(max(len(target.Instrs), 1)), in)
	case choice == 2 && in.Op.IsCall():
		twin := in.Clone()
		twin.Dst = mir.NoValue
		block.Instrs = slices.Insert(block.Instrs, i, twin)
	case choice == 3 && in.Dst != mir.NoValue && other.Dst != mir.NoValue:
		*in = mir.Instr{Op: mir.OpCopy, Dst: in.Dst, Args: []mir.Value{other.Dst}}
	case choice == 4 && len(in.Args) > 0 && other.Dst != mir.NoValue:
		in.Args[r.IntN(len(in.Args))] = other.Dst
	case choice == 5 && len(in.Args) > 1:
		in.Args[0], in.Args[len(in.Args)-1] = in.Args[len(in.Args)-1], in.Args[0]
	case in.Op == mir.OpConst && in.Const.Type == mir.TypeInt && choice > 5:
		in.Const.Bits += int64(2*r.IntN(2) - 1)
	case in.Op == mir.OpConst:
		in.Const = pick(r, edgeConstants)
	case in.Op == mir.OpBinop:
		in.Operator = pick(r, []mir.Operator{mir.Add, mir.Sub, mir.Mul, mir.Div, mir.Mod, mir.And, mir.Or, mir.Xor, mir.Shl, mir.Shr})
	case in.Op == mir.OpCompare:
		in.Operator = pick(r, []mir.Operator{mir.Eq, mir.Ne, mir.Lt, mir.Le, mir.Gt, mir.Ge})
	case in.Op == mir.OpBranch:
		*in = mir.Instr{Op: mir.OpJump, Labels: []mir.Label{pick(r, in.Labels)}}
	case in.Op == mir.OpSelect:
		*in = mir.Instr{Op: mir.OpCopy, Dst: in.Dst, Args: []mir.Value{pick(r, in.Args[1:])}}
	case in.Op == mir.OpCall && mir.HelperNamed(in.Name) != nil:
		in.Name = pick(r, mir.Helpers).Name
	case in.Op == mir.OpMethod:
		in.Name = pick(r, mir.AllMethods(pick(r, []mir.Type{mir.TypeArray, mir.TypeMap, mir.TypeString}))).Names[0]
	}
}
