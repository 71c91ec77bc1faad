package tree

import (
	"slices"

	"github.com/prepcheck/prepcheck/mir"
)

// kidShapes spells the Kids of the kinds that have a fixed number: e for an expression, b for a block.
var kidShapes = map[Kind]string{
	Literal: "", Read: "", Select: "eee", Choose: "eee", AndAlso: "ee", OrElse: "ee", Copy: "e", GetField: "e", SetField: "ee", Is: "e", Cast: "e", Disguise: "e",
	Assign: "e", Swap: "e", Print: "e", Discard: "e", If: "ebb", Break: "", Continue: "", Restart: "", Return: "e", Goto: "", Label: "",
}

// IsWellFormed reports whether a program that was read from a file can be lowered and mutated.
func (p *Program) IsWellFormed() bool {
	isHollow := func(f *Function) bool { return f == nil || f.Body == nil || f.Result == nil }
	if len(p.Functions) < 2 || slices.ContainsFunc(p.Functions, isHollow) || len(p.Functions[0].parameters()) > 0 {
		return false
	}
	callsSubject := func(n *Node) bool { return n != nil && n.Kind == Call && n.Ref == 1 }
	for _, f := range p.Functions {
		isBad := func(n *Node) bool { return !p.fits(f, n) }
		if f.Body.Kind != Block || f.Result.Type == None || f.Body.has(isBad) || f.Result.has(isBad) || f.Overrides < 0 || f.Overrides >= len(p.Functions) {
			return false
		}
		for _, v := range f.Variables {
			isBadStart := v.Init != nil && (v.Init.Type == None || v.Init.has(isBad) || v.Init.has((*Node).namesVariable))
			if v.Type == None || v.Type >= numTypes || isBadStart {
				return false
			}
		}
	}
	return p.InMain || p.Functions[0].Body.has(callsSubject) || p.Functions[0].Result.has(callsSubject)
}

func (p *Program) fits(f *Function, n *Node) bool {
	isStatement := n.Kind == SetField || n.Kind >= Block
	switch {
	case n.Kind >= numKinds || n.Type >= numTypes || slices.Contains(n.Kids, nil):
		return false
	case n.Kind != Method && isStatement != (n.Type == None):
		return false
	case n.namesVariable() && (n.Ref < 0 || n.Ref >= len(f.Variables)):
		return false
	}
	shape := ""
	for _, kid := range n.Kids {
		switch {
		case kid.Kind == Block:
			shape += "b"
		case kid.Type != None:
			shape += "e"
		default:
			shape += "s"
		}
	}
	hasOperands := !slices.ContainsFunc(n.Kids, func(kid *Node) bool { return kid.Type == None })
	switch n.Kind {
	case Block:
		return !slices.ContainsFunc(n.Kids, func(kid *Node) bool { return kid.Type != None })
	case Apply:
		op := n.Operator.Op()
		return op == mir.OpUnop && shape == "e" || (op == mir.OpBinop || op == mir.OpCompare) && shape == "ee"
	case New:
		return hasOperands && n.Type.isReference()
	case Extern:
		return hasOperands
	case FunctionName:
		return n.Ref > 0 && n.Ref < len(p.Functions) && shape == ""
	case Method, CallValue:
		return hasOperands && len(n.Kids) > 0
	case Call:
		return hasOperands && n.Ref > 0 && n.Ref < len(p.Functions)
	case While, DoWhile, Rotated, Forever:
		return shape == "bebb" || shape == "bebbe"
	case Swap:
		return shape == "e" && n.Kids[0].Kind == Read
	default:
		return shape == kidShapes[n.Kind]
	}
}
