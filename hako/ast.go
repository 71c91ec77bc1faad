// Package hako reads Hakorune source: a parser with positions, a printer, and a
// lowering to MIR. docs/hako.md says which part of the language it covers.
//
// [Parse] and [Print] go between one file's text and its tree. [Load] adds the
// files that it uses, and [Program.Lower] gives the module.
package hako

import (
	"fmt"

	"github.com/prepcheck/prepcheck/mir"
)

// Pos is a place in a file. Both count from 1, and are 0 in a tree that was not parsed.
type Pos struct{ Line, Column int }

// Position returns p. Every node has it, by embedding a Pos.
func (p Pos) Position() Pos { return p }

// Error says where and why source was refused.
type Error struct {
	Path string
	Pos
	Message string
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s: line %d, column %d: %s", e.Path, e.Line, e.Column, e.Message)
}

// refuse unwinds the parser or the lowering, as far as catchRefusal.
func refuse(path string, at Pos, format string, args ...any) {
	panic(&Error{path, at, fmt.Sprintf(format, args...)})
}

func catchRefusal(err *error) {
	switch thrown := recover().(type) {
	case nil:
	case *Error:
		*err = thrown
	default:
		panic(thrown)
	}
}

// Node is a statement or an expression.
type Node interface{ Position() Pos }

// File is one source file. Comments, and annotations that do nothing, are not kept.
type File struct {
	// Path names the file in errors and places.
	Path      string
	Usings    []*Using
	TypeNames []*TypeName
	Tables    []*Table
	Enums     []*Enum
	Boxes     []*Box
	Functions []*Method
	// Script holds the statements outside any function. They run if there is no Main.main.
	Script []Stmt
}

// Using is `using Target as Alias`. Alias may be empty.
type Using struct {
	Pos
	Target, Alias string
}

// TypeName is `type Name = Type`, or `brand Name: Type`.
type TypeName struct {
	Pos
	Name, Type string
	Brand      bool
}

// Table is `static const Name: Element[] = [Values]`.
type Table struct {
	Pos
	Name, Element string
	Values        []Expr
}

// Enum declares an enum. A variant's tag is its position.
type Enum struct {
	Pos
	Name     string
	Variants []Variant
}

// Variant is one case of an enum, with the types of what it holds.
type Variant struct {
	Name    string
	Payload []string
}

// BoxKind is the word or words that open a Box.
type BoxKind string

// The kinds of box.
const (
	InstanceBox BoxKind = "box"
	StaticBox   BoxKind = "static box"
	Record      BoxKind = "record"
)

// Box declares a box or a record.
type Box struct {
	Pos
	Kind      BoxKind
	Name      string
	Fields    []*Field
	Delegates []*Delegate
	Methods   []*Method
}

// Field is `Name: Type = Value`. Type and Value may be missing.
type Field struct {
	Pos
	Name, Type string
	Value      Expr
}

// Delegate is `delegate Field exposes { Method as Name }`.
type Delegate struct {
	Pos
	Field, Method, Name string
}

// Method is a method, a constructor (`birth`) or a function.
type Method struct {
	Pos
	Name   string
	Params []Param
	// Result is the declared type, or empty.
	Result string
	// Getter marks a computed field: `get Name: Result { Body }`.
	Getter bool
	Body   *Block
}

// Param is a parameter. Type may be empty.
type Param struct{ Name, Type string }

// Stmt is a statement.
type Stmt interface {
	Node
	isStmt()
}

// The statements.
type (
	// Block is a scope. As an expression, it gives the value of its last statement.
	Block struct {
		Pos
		Stmts []Stmt
	}
	// Local is `local Name: Type = Value`. Type and Value may be missing.
	Local struct {
		Pos
		Name, Type string
		Value      Expr
	}
	// Assign is `Target Op= Value`, with an empty Op for `=`. Target is a *Name, *FieldOf or *Index.
	// As an expression it is `(name = Value)`.
	Assign struct {
		Pos
		Target Expr
		Op     string
		Value  Expr
	}
	// If has an Else that is nil, a *Block or an *If.
	If struct {
		Pos
		Cond Expr
		Then *Block
		Else Stmt
	}
	// GuardLet is `guard let Pattern = Value else { Else }`.
	GuardLet struct {
		Pos
		Pattern *Shape
		Value   Expr
		Else    *Block
	}
	// Loop is a while loop.
	Loop struct {
		Pos
		Cond Expr
		Body *Block
	}
	// RangeLoop is `loop Name in From..To { Body }`.
	RangeLoop struct {
		Pos
		Name     string
		From, To Expr
		Body     *Block
	}
	// Break leaves the innermost loop.
	Break struct{ Pos }
	// Continue starts its next round.
	Continue struct{ Pos }
	// Return may have no Value.
	Return struct {
		Pos
		Value Expr
	}
	// PrintStmt is `print(Value)`.
	PrintStmt struct {
		Pos
		Value Expr
	}
	// ExprStmt evaluates an expression.
	ExprStmt struct {
		Pos
		Value Expr
	}
	// Cleanup is `{ Body } cleanup { Handler }`: Handler runs when Body is left.
	Cleanup struct {
		Pos
		Body, Handler *Block
	}
	// Fini is `fini { Handler }`: a Cleanup around the rest of its block.
	Fini struct {
		Pos
		Handler *Block
	}
)

// Expr is an expression. Parentheses are not nodes.
type Expr interface {
	Node
	isExpr()
}

// The expressions.
type (
	// Literal is null, a bool, a number or a string. Type is an int's suffix, as in 1u8.
	Literal struct {
		Pos
		Value mir.Const
		Type  string
	}
	// Name is a variable, or before a dot, a static box.
	Name struct {
		Pos
		Name string
	}
	// Me is the receiver.
	Me struct{ Pos }
	// Unary has the Op "-", "!" or "~".
	Unary struct {
		Pos
		Op      string
		Operand Expr
	}
	// Binary has an Op as MIR spells it, or "&&", "||" or "??".
	Binary struct {
		Pos
		Op          string
		Left, Right Expr
	}
	// Ternary is `Cond ? Then : Else`.
	Ternary struct {
		Pos
		Cond, Then, Else Expr
	}
	// Call is `Name(Args)`, or with Extern, `externcall "Name"(Args)`.
	Call struct {
		Pos
		Name   string
		Args   []Expr
		Extern bool
	}
	// MethodCall is `Receiver.Name(Args)`, or with Optional, `Receiver?.Name(Args)`.
	MethodCall struct {
		Pos
		Receiver Expr
		Name     string
		Args     []Expr
		Optional bool
	}
	// FieldOf is `Owner.Name`, or with Optional, `Owner?.Name`.
	FieldOf struct {
		Pos
		Owner    Expr
		Name     string
		Optional bool
	}
	// Index is `Owner[Key]`.
	Index struct {
		Pos
		Owner, Key Expr
	}
	// New is `new Box(Args)`.
	New struct {
		Pos
		Box  string
		Args []Expr
	}
	// Array is `[Items]`.
	Array struct {
		Pos
		Items []Expr
	}
	// Map is `%{"Key" => Value}`.
	Map struct {
		Pos
		Entries []Entry
	}
	// NewRecord is `Record { Key: Value }`.
	NewRecord struct {
		Pos
		Record  string
		Entries []Entry
	}
	// With is `Base with { Key: Value }`.
	With struct {
		Pos
		Base    Expr
		Entries []Entry
	}
	// NewVariant is `Enum::Variant(Args)`.
	NewVariant struct {
		Pos
		Enum, Variant string
		Args          []Expr
	}
	// Check is `check "Label" { "Key": Value }`. It evaluates every entry, and gives 1 if all hold, else 0.
	Check struct {
		Pos
		Label   string
		Entries []Entry
	}
	// Match has a Default, the `_` arm, unless its arms name every variant of an enum.
	Match struct {
		Pos
		Subject Expr
		Arms    []*Arm
		Default Expr
	}
)

// Entry is a named value in braces.
type Entry struct {
	Key   string
	Value Expr
}

// Arm is `Pattern if Guard => Value`. The pattern is either Literals, joined by `|`, or Shape. Guard may be nil.
type Arm struct {
	Pos
	Literals []*Literal
	Shape    *Shape
	Guard    Expr
	Value    Expr
}

// Shape is the pattern `Enum::Name(Bindings)`. Without Enum, Name is a variant of some enum, or else a type.
type Shape struct {
	Pos
	Enum, Name string
	Bindings   []string
}

func (*Block) isStmt()     {}
func (*Local) isStmt()     {}
func (*Assign) isStmt()    {}
func (*If) isStmt()        {}
func (*GuardLet) isStmt()  {}
func (*Loop) isStmt()      {}
func (*RangeLoop) isStmt() {}
func (*Break) isStmt()     {}
func (*Continue) isStmt()  {}
func (*Return) isStmt()    {}
func (*PrintStmt) isStmt() {}
func (*ExprStmt) isStmt()  {}
func (*Cleanup) isStmt()   {}
func (*Fini) isStmt()      {}

func (*Block) isExpr()      {}
func (*Assign) isExpr()     {}
func (*Literal) isExpr()    {}
func (*Name) isExpr()       {}
func (*Me) isExpr()         {}
func (*Unary) isExpr()      {}
func (*Binary) isExpr()     {}
func (*Ternary) isExpr()    {}
func (*Call) isExpr()       {}
func (*MethodCall) isExpr() {}
func (*FieldOf) isExpr()    {}
func (*Index) isExpr()      {}
func (*New) isExpr()        {}
func (*Array) isExpr()      {}
func (*Map) isExpr()        {}
func (*NewRecord) isExpr()  {}
func (*With) isExpr()       {}
func (*NewVariant) isExpr() {}
func (*Check) isExpr()      {}
func (*Match) isExpr()      {}
