// Package tree holds small programs as typed trees: a grammar that makes them,
// mutators that change them, and their lowering to pruned SSA.
//
// Any tree lowers to a valid module. Nothing makes it finish or keeps it from
// trapping: the caller runs it, and throws away what is of no use.
package tree

import (
	"slices"

	"github.com/prepcheck/prepcheck/mir"
)

// Type is what an expression is meant to give.
type Type uint8

// The types. A statement has None.
const (
	None Type = iota
	Int
	Bool
	Float
	Text
	Array // of ints
	Map   // to ints
	Box   // with the fields
	Shelf // an array of arrays
	numTypes

	// These stand only in the grammar, for an operand that is drawn in a way of its own.
	index
	key
	condition
)

var mirTypes = [numTypes]mir.Type{
	Int: mir.TypeInt, Bool: mir.TypeBool, Float: mir.TypeFloat, Text: mir.TypeString,
	Array: mir.TypeArray, Map: mir.TypeMap, Box: mir.TypeBox, Shelf: mir.TypeArray,
}

func (t Type) isReference() bool { return t == Array || t == Map || t == Box || t == Shelf }

// Kind is what a node does.
type Kind uint8

// The kinds, with their Kids. The numbers are stored in pools.
const (
	Literal      Kind = iota // Const
	Read                     // the variable Ref
	Apply                    // Operator, on one operand or two
	Select                   // condition, then, else; all are evaluated
	Choose                   // the same, by a branch
	AndAlso                  // two conditions, the second evaluated only if needed
	OrElse                   // the same
	Copy                     // value
	New                      // the contents of a reference of the node's Type; a map's are keys and values in turn, and a box's class is Name
	Method                   // receiver and arguments of Name
	Call                     // the arguments of the function Ref
	GetField                 // box
	SetField                 // box, value
	Is                       // a value, which is tested for the type Name
	Cast                     // the same, which must be of that type
	Disguise                 // a value of another type than the node has
	FunctionName             // of the function Ref
	CallValue                // a function's name, and its arguments
	Extern                   // the arguments of Name
	Block                    // statements
	Assign                   // the value for the variable Ref
	Swap                     // the Read of the variable that changes places with Ref
	Print                    // value
	Discard                  // value
	If                       // condition, block, block
	While                    // block before the loop, condition, body, block that ends each trip
	DoWhile                  // the same, tested after each trip
	Rotated                  // the same, tested before the loop and after each trip
	Forever                  // the same, never tested
	Break                    //
	Continue                 //
	Restart                  // the same, without the step
	Return                   // value
	Goto                     // to the next Label with the same Ref, or else to the end of the body
	Label                    //
	numKinds
)

// secondEntry is the position of a loop's optional last kid: a condition under which the first trip skips half of the body.
const secondEntry = 4

func (k Kind) isLoop() bool { return k >= While && k <= Forever }

// Node is an expression or a statement.
type Node struct {
	Kind     Kind         `json:"kind"`
	Type     Type         `json:"type,omitzero"`
	Operator mir.Operator `json:"operator,omitzero"`
	Name     string       `json:"name,omitzero"`
	Const    mir.Const    `json:"const,omitzero"`
	Ref      int          `json:"ref,omitzero"`
	Kids     []*Node      `json:"kids,omitzero"`

	near bool // it is in focus
	// rewritten is the op of an instruction of this node that the optimizer changed, if isRewritten.
	rewritten   mir.Op
	isRewritten bool
}

// Variable belongs to one function.
type Variable struct {
	Type Type `json:"type"`
	// Init is its first value, and reads no variable. A parameter has none.
	Init *Node `json:"init,omitzero"`
	// Shown has it printed at the function's end, if it may have changed.
	Shown bool `json:"shown,omitzero"`
	// Counter is set if a loop counts with it.
	Counter bool `json:"counter,omitzero"`
}

// Function runs its Body, and returns its Result.
type Function struct {
	Variables []Variable `json:"variables"`
	Body      *Node      `json:"body"`
	Result    *Node      `json:"result"`
	// Name is set if it has one of its own. It is then kept even if no node calls it.
	Name string `json:"name,omitzero"`
	// Class makes it a method of that class, whose receiver is the first box among its parameters.
	Class string `json:"class,omitzero"`
	// Overrides is the position of the method that it stands for in its class, or 0.
	Overrides int `json:"overrides,omitzero"`
}

// Program starts in its first function, which mostly only supplies the inputs of the second.
type Program struct {
	Functions []*Function `json:"functions"`
	// InMain is set if the first does the work itself. A second is then never called.
	InMain bool `json:"in_main,omitzero"`
	// LocalConstants puts each constant where it is used, and not once in the entry block.
	LocalConstants bool `json:"local_constants,omitzero"`
	// EmptyArms gives an if a block for an arm that does nothing.
	EmptyArms bool `json:"empty_arms,omitzero"`
	// SharedResults computes an operation once, if it is made twice on the same values.
	SharedResults bool `json:"shared_results,omitzero"`
	// DirectJumps leaves out the blocks that only jump.
	DirectJumps bool `json:"direct_jumps,omitzero"`
}

func (n *Node) clone() *Node {
	if n == nil {
		return nil
	}
	clone := *n
	clone.Kids = slices.Clone(n.Kids)
	for i, kid := range n.Kids {
		clone.Kids[i] = kid.clone()
	}
	return &clone
}

func (n *Node) equals(other *Node) bool {
	isSameOperation := n.Kind == other.Kind && n.Type == other.Type && n.Operator == other.Operator && n.Name == other.Name
	return isSameOperation && n.Const == other.Const && n.Ref == other.Ref && slices.EqualFunc(n.Kids, other.Kids, (*Node).equals)
}

func (f *Function) clone() *Function {
	clone := &Function{slices.Clone(f.Variables), f.Body.clone(), f.Result.clone(), f.Name, f.Class, f.Overrides}
	for i, v := range f.Variables {
		clone.Variables[i].Init = v.Init.clone()
	}
	return clone
}

func (p *Program) clone() *Program {
	clone := *p
	clone.Functions = make([]*Function, len(p.Functions))
	for i, f := range p.Functions {
		clone.Functions[i] = f.clone()
	}
	return &clone
}

func (n *Node) add(kids ...*Node) { n.Kids = append(n.Kids, kids...) }

func (f *Function) add(statements ...*Node) { f.Body.add(statements...) }

// walk visits the node and all below it.
func (n *Node) walk(visit func(*Node)) {
	if n == nil {
		return
	}
	visit(n)
	for _, kid := range n.Kids {
		kid.walk(visit)
	}
}

func (n *Node) has(match func(*Node) bool) bool {
	return match(n) || slices.ContainsFunc(n.Kids, func(kid *Node) bool { return kid.has(match) })
}

func (f *Function) walk(visit func(*Node)) {
	for _, v := range f.Variables {
		v.Init.walk(visit)
	}
	f.Body.walk(visit)
	f.Result.walk(visit)
}

// tests reports whether the kid at that position is a condition.
func (n *Node) tests(kid int) bool {
	isChoice := n.Kind == If || n.Kind == Select || n.Kind == Choose
	return isChoice && kid == 0 || n.Kind.isLoop() && (kid == 1 || kid == secondEntry)
}

func (n *Node) namesVariable() bool { return n.Kind == Read || n.Kind == Assign || n.Kind == Swap }

// Mentioned marks the variables that the function names.
func (f *Function) Mentioned() []bool {
	marks := make([]bool, len(f.Variables))
	f.walk(func(n *Node) {
		if n.namesVariable() {
			marks[n.Ref] = true
		}
	})
	return marks
}

// assigned marks the variables that get a value somewhere below a node.
func (f *Function) assigned(below ...*Node) []bool {
	marks := make([]bool, len(f.Variables))
	for _, root := range below {
		root.walk(func(n *Node) {
			if n.Kind == Assign || n.Kind == Swap {
				marks[n.Ref] = true
			}
			if n.Kind == Swap {
				marks[n.Kids[0].Ref] = true
			}
		})
	}
	return marks
}

// parameters lists the variables that get the arguments.
func (f *Function) parameters() (refs []int) {
	for ref, v := range f.Variables {
		if v.Init == nil {
			refs = append(refs, ref)
		}
	}
	return refs
}

func literal(c mir.Const) *Node {
	return &Node{Kind: Literal, Type: Type(slices.Index(mirTypes[:], c.Type)), Const: c}
}

func number(n int64) *Node { return literal(mir.Int(n)) }

// null stands where a value of that type may be missing.
func null(t Type) *Node { return &Node{Kind: Literal, Type: t} }

func block(statements ...*Node) *Node { return &Node{Kind: Block, Kids: statements} }

func statement(kind Kind, kids ...*Node) *Node { return &Node{Kind: kind, Kids: kids} }

func assign(ref int, value *Node) *Node { return &Node{Kind: Assign, Ref: ref, Kids: []*Node{value}} }

func method(gives Type, name string, operands ...*Node) *Node {
	return &Node{Kind: Method, Type: gives, Name: name, Kids: operands}
}

func apply(operator mir.Operator, operands ...*Node) *Node {
	return &Node{Kind: Apply, Type: resultOf(operator, operands[0].Type), Operator: operator, Kids: operands}
}

func resultOf(operator mir.Operator, operand Type) Type {
	if operator.Op() == mir.OpCompare || operator == mir.Not {
		return Bool
	}
	return operand
}
