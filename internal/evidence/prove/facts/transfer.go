package facts

import "github.com/prepcheck/prepcheck/mir"

// transfer applies an instruction's effects, and returns what it can give.
func (s *solver) transfer(f *function, in *mir.Instr, args []Fact) Fact {
	switch in.Op {
	case mir.OpConst:
		return Fact{Types: in.Const.Type.Set()}
	case mir.OpCopy:
		return args[0]
	case mir.OpWeakNew:
		s.storeElement(weakReferences, args[0])
		return Fact{mir.Boxes, weakReferences}
	case mir.OpWeakLoad:
		return args[0].or(s.elements(args[0].Sites & (weakReferences | outside))).or(Fact{Types: mir.Nulls})
	case mir.OpPhi:
		return union(args)
	case mir.OpSelect:
		return union(args[1:])
	case mir.OpTypeCast:
		if mir.Target(in.Name) == mir.Weaks {
			return args[0].only(mir.Boxes)
		}
		return args[0].only(mir.Target(in.Name))
	case mir.OpBinop:
		return Fact{Types: binopTypes(in.Operator, args[0].Types, args[1].Types)}
	case mir.OpUnop:
		if in.Operator == mir.Not {
			return Fact{Types: mir.Bools}
		}
		return args[0].only(in.Operator.Takes())
	case mir.OpCompare, mir.OpChecked, mir.OpCheckedCompare, mir.OpTypeCheck, mir.OpVariantTag, mir.OpStaticLoad, mir.OpJump, mir.OpBranch, mir.OpNop, mir.OpDebug:
		return Fact{Types: in.Op.Gives()}
	case mir.OpRet:
		s.returns(f, append(args, Fact{Types: mir.Nulls})[0])
		return Fact{}
	case mir.OpNewBox:
		return s.newBox(in, args)
	case mir.OpFieldGet:
		return s.fieldGet(args[0], in.Name)
	case mir.OpFieldSet:
		s.storeField(args[0].only(mir.Boxes).Sites, in.Name, args[1])
		s.storeElement(args[0].only(mir.Maps).Sites, args[1])
		return Fact{}
	case mir.OpVariantMake:
		variant := s.allocate(in, mir.TypeBox, mir.VariantBox(in.Name))
		s.storeField(variant.Sites, mir.VariantTagField, Fact{Types: mir.Ints})
		s.storeField(variant.Sites, mir.VariantPayloadField, union(args))
		return variant
	case mir.OpVariantProject:
		return s.field(args[0].Sites, mir.VariantPayloadField)
	case mir.OpMethod:
		return s.method(f, in, args)
	case mir.OpCall:
		return s.named(f, in, s.Symbols.Callee(in), args)
	case mir.OpCallValue:
		return s.computedCall(f, in, args[1:])
	default:
		return s.unknown(args)
	}
}

func union(facts []Fact) Fact {
	var result Fact
	for _, f := range facts {
		result = result.or(f)
	}
	return result
}

func binopTypes(operator mir.Operator, a, b mir.TypeSet) mir.TypeSet {
	types := a & b & operator.Takes()
	if operator != mir.Add {
		return types
	}
	if a.Has(mir.Strings) && b.Has(^mir.Nulls) || b.Has(mir.Strings) && a.Has(^mir.Nulls) {
		types |= mir.Strings
	}
	if a.Has(mir.Floats) && b.Has(mir.Ints) || a.Has(mir.Ints) && b.Has(mir.Floats) {
		types |= mir.Floats
	}
	return types
}

func (s *solver) newBox(in *mir.Instr, args []Fact) Fact {
	t, supported := s.Symbols.Makes(in.Name)
	switch {
	case !supported:
		return s.unknown(args)
	case t.Set().Has(mir.References):
		return s.allocate(in, t, in.Name)
	}
	return Fact{Types: t.Set()}
}

func (s *solver) fieldGet(owner Fact, name string) Fact {
	result := s.field(owner.only(mir.Boxes).Sites, name)
	if owner.Types.Has(mir.Maps) {
		return result.or(s.elements(owner.Sites)).or(Fact{Types: mir.Strings})
	}
	return result
}
