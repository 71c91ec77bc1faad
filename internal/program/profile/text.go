package profile

import (
	"math"
	"slices"
	"strings"

	"github.com/prepcheck/prepcheck/mir"
)

// ofText returns the traits that show without a run. Unreachable code counts, as a reader sees it too.
func ofText(m *mir.Module) Traits {
	var traits Traits
	entry := m.Main()
	if entry == nil || !slices.Contains(vmEntries, entry.Name) {
		traits |= OddIDs
	}
	symbols := mir.NewSymbols(m)
	for _, f := range m.Functions {
		if !hasPlainIDs(f) {
			traits |= OddIDs
		}
		for _, block := range f.Blocks {
			traits |= ofPhis(block)
			for _, in := range block.Instrs {
				traits |= ofInstr(in, symbols)
			}
		}
	}
	return traits
}

// vmEntries are the functions in which Hakorune's VM will start.
var vmEntries = []string{"Main.main/0", "Main.main", "main"}

// hasPlainIDs reports whether the parameters count from 0, the entry block has the least id, and all ids fit in 32 bits.
func hasPlainIDs(f *mir.Function) bool {
	for i, param := range f.Params {
		if f.ValueID(param) != int64(i) {
			return false
		}
	}
	fits := func(id int64) bool { return id >= 0 && id < math.MaxUint32 }
	for block, in := range f.Instrs() {
		id := f.BlockID(block.Label)
		if !fits(id) || id < f.BlockID(f.Blocks[0].Label) || in.Dst != mir.NoValue && !fits(f.ValueID(in.Dst)) {
			return false
		}
	}
	return true
}

func ofPhis(block *mir.Block) Traits {
	var traits Traits
	phis := map[mir.Value]bool{}
	for i, in := range block.Instrs {
		if in.Op != mir.OpPhi {
			continue
		}
		if i > len(phis) {
			traits |= LatePhis
		}
		// The VM assigns phis in order, so only one that reads an earlier one goes wrong.
		if slices.ContainsFunc(in.Args, func(v mir.Value) bool { return phis[v] }) {
			traits |= PhiSwap
		}
		phis[in.Dst] = true
	}
	return traits
}

func when(holds bool, traits Traits) Traits {
	if holds {
		return traits
	}
	return 0
}

var operatorTraits = map[mir.Operator]Traits{mir.And: Bitwise, mir.Or: Bitwise, mir.Xor: Bitwise, mir.Shl: Bits, mir.Shr: Bits}

func ofInstr(in *mir.Instr, symbols *mir.Symbols) Traits {
	switch in.Op {
	case mir.OpCopy, mir.OpCompare, mir.OpSelect, mir.OpPhi, mir.OpJump, mir.OpBranch, mir.OpRet, mir.OpMethod, mir.OpDebug,
		mir.OpTypeCheck, mir.OpTypeCast, mir.OpStaticLoad, mir.OpWeakNew, mir.OpWeakLoad:
		return 0
	case mir.OpConst:
		return when(in.Const.Type == mir.TypeBool, BoolConstants)
	case mir.OpBinop:
		return operatorTraits[in.Operator]
	case mir.OpUnop:
		return Bits
	case mir.OpChecked, mir.OpCheckedCompare:
		return Checked
	case mir.OpVariantMake, mir.OpVariantTag, mir.OpVariantProject:
		return Variants
	case mir.OpFieldGet, mir.OpFieldSet:
		return UserBoxes
	case mir.OpNewBox:
		made, supported := symbols.Makes(in.Name)
		return when(!supported, Unsupported) | when(made == mir.TypeBox && !symbols.IsConsole(in.Name), UserBoxes)
	case mir.OpCall:
		callee := symbols.Callee(in)
		if callee.Extern != nil {
			return OfExtern(callee.Extern)
		}
		return when(callee.Function == nil, Unsupported)
	case mir.OpCallValue:
		return CallValues
	case mir.OpNop:
		return when(in.Name == "safepoint" || in.Name == "barrier", Safepoints)
	default:
		return Unsupported
	}
}

// vmHelpers are the helpers that mean the same on Hakorune's VM as in its native runtime.
var vmHelpers = []string{"nyash.string.concat_hh", "nyash.string.concat3_hhh", "nyash.string.substring_len_hii"}

// OfExtern returns the traits of a module that calls an extern.
func OfExtern(extern *mir.Builtin) Traits {
	name := extern.Name()
	switch {
	case !strings.HasPrefix(name, "nyash.") || extern.Effects.Has(mir.Outputs) || slices.Contains(vmHelpers, name):
		return 0
	case strings.HasPrefix(name, "nyash.string."):
		return NativeHelpers
	}
	return Helpers
}
