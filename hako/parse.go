package hako

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxNesting bounds how deep blocks, expressions and types nest. Each link of a chain,
// such as `a + b + c` or `else if`, is a level.
const MaxNesting = 1000

// Parse reads one file, in UTF-8 or, with a byte order mark, UTF-16. The error is an *Error.
func Parse(path string, source []byte) (file *File, err error) {
	defer catchRefusal(&err)
	checkEncoding(path, source)
	p := &parser{scanner: scanner{path: path, rest: decode(source), at: Pos{1, 1}}}
	p.advance()
	return p.file(), nil
}

// checkEncoding refuses the first byte that is not UTF-8, as decode would replace it.
func checkEncoding(path string, source []byte) {
	isUTF16 := bytes.HasPrefix(source, []byte("\xff\xfe")) || bytes.HasPrefix(source, []byte("\xfe\xff"))
	if isUTF16 || utf8.Valid(source) {
		return
	}
	valid := 0
	for {
		r, size := utf8.DecodeRune(source[valid:])
		if r == utf8.RuneError && size == 1 {
			break
		}
		valid += size
	}
	before := scanner{rest: decode(source[:valid]), at: Pos{1, 1}}
	before.take(len(before.rest))
	refuse(path, before.at, "the byte %#x is not UTF-8; save the file as UTF-8", source[valid])
}

func decode(source []byte) string {
	// The decoders replace what they cannot read, and so never fail.
	text, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), source)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

// parser is a recursive-descent parser. It stops at the first error.
type parser struct {
	scanner scanner
	tok     token
	depth   int
	usings  []*Using // they may stand among any statements, and hold for the whole file
	// inDeclaration says that a cleanup which follows belongs to a declaration, and not to its value.
	inDeclaration bool
}

// unsupportedWords names the constructs that are left out, by the keyword that starts them.
var unsupportedWords = map[string]string{
	"await": "await", "nowait": "nowait", "catch": "catch", "throw": "throw", "fn": "a closure (fn)",
	"from": "inheritance (from)", "override": "inheritance (override)", "interface": "interface",
	"weak": "a weak reference", "outbox": "outbox", "global": "global", "import": "import",
	"flow": "flow", "singleton": "singleton",
}

func (p *parser) advance() token {
	passed := p.tok
	p.tok = p.scanner.next()
	return passed
}

// peek returns the token that stands n after the current one.
func (p *parser) peek(n int) token {
	ahead, t := p.scanner, p.tok
	for range n {
		t = ahead.next()
	}
	return t
}

// is reports whether the token is that word or symbol.
func (t token) is(text string) bool { return t.text == text && t.kind != quoted }

func (t token) isWord() bool { return t.kind == identifier || t.kind == keyword }

func (t token) String() string {
	switch t.kind {
	case endOfFile:
		return "the end of the file"
	case quoted:
		return "a string"
	default:
		return fmt.Sprintf("%.40q", t.text)
	}
}

func (p *parser) at(text string) bool { return p.tok.is(text) }

// continues is at, for a token that would go on with an expression.
func (p *parser) continues(text string) bool { return p.at(text) && !p.tok.afterSemicolon }

func (p *parser) accept(text string) bool {
	if !p.at(text) {
		return false
	}
	p.advance()
	return true
}

func (p *parser) expect(text string) Pos {
	if !p.at(text) {
		p.expected(strconv.Quote(text))
	}
	return p.advance().Pos
}

func (p *parser) expectKind(kind tokenKind, what string) string {
	if p.tok.kind != kind {
		p.expected(what)
	}
	return p.advance().text
}

func (p *parser) name() string { return p.expectKind(identifier, "a name") }

// word reads a name in a place where a keyword could be nothing else.
func (p *parser) word() string {
	if !p.tok.isWord() {
		p.expected("a name")
	}
	return p.advance().text
}

func (p *parser) expected(what string) {
	if p.tok.kind == keyword && unsupportedWords[p.tok.text] != "" {
		p.unsupported(unsupportedWords[p.tok.text])
	}
	p.fail("expected %s, found %s", what, p.tok)
}

func (p *parser) unsupported(construct string) { p.fail("%s is not supported", construct) }

func (p *parser) fail(format string, args ...any) { refuse(p.scanner.path, p.tok.Pos, format, args...) }

// descend goes a level deeper. The caller has deferred ascendTo.
func (p *parser) descend() {
	p.depth++
	if p.depth > MaxNesting {
		p.fail("nested deeper than the limit of %d", MaxNesting)
	}
}

func (p *parser) ascendTo(depth int) { p.depth = depth }

// list reads the items up to a closing symbol. As in Hakorune, the commas between them are optional.
func list[T any](p *parser, closing string, item func() T) []T {
	var items []T
	for !p.accept(closing) {
		items = append(items, item())
		p.accept(",")
	}
	return items
}

// annotation reads `: Type` if that comes next.
func (p *parser) annotation() string {
	if !p.accept(":") {
		return ""
	}
	return p.typeText()
}

func (p *parser) typeText() string {
	defer p.ascendTo(p.depth)
	p.descend()
	text := p.dottedName() + p.typeArguments()
	for p.continues("[") && p.peek(1).is("]") {
		p.descend()
		p.advance()
		p.advance()
		text += "[]"
	}
	return text
}

func (p *parser) dottedName() string {
	parts := []string{p.word()}
	for p.accept(".") {
		parts = append(parts, p.word())
	}
	return strings.Join(parts, ".")
}

// typeArguments reads `<A, B>` if that comes next.
func (p *parser) typeArguments() string {
	if !p.accept("<") {
		return ""
	}
	arguments := []string{p.typeText()}
	for p.accept(",") {
		arguments = append(arguments, p.typeText())
	}
	if p.at(">>") {
		p.tok.text = ">" // the other half closes the enclosing list
	} else {
		p.expect(">")
	}
	return "<" + strings.Join(arguments, ", ") + ">"
}
