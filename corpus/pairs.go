package corpus

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/prepcheck/prepcheck/hako"
)

var extensions = []string{".json", ".mir", hako.Extension}

var (
	// halfName finds the last before or after in a name that stands as a word of its own.
	halfName = regexp.MustCompile(`^(|.*[._-])((?i:before|after))(|[._-].*)$`)
	// halfSuffix finds one that follows the extension, as in x.json.after.
	halfSuffix = regexp.MustCompile(`(?i)\.(before|after)$`)
	befores    = []string{"before", "Before", "BEFORE"}
	afters     = []string{"after", "After", "AFTER"}
)

// IsProgram reports whether a file is named as one that holds a program.
func IsProgram(path string) bool {
	extension := filepath.Ext(halfSuffix.ReplaceAllString(path, ""))
	return slices.Contains(extensions, strings.ToLower(extension))
}

// half is what a file's path says about its place in a pair.
type half struct {
	isBefore, isAfter bool
	// other is the path of the other half, or "".
	other string
}

// halfOf looks at the file's name, and then at the names of its folders below the root.
func (s *search) halfOf(path string) half {
	h := halfByName(path, "")
	for dir := filepath.Dir(path); h == (half{}) && dir != s.root && s.holds(dir); dir = filepath.Dir(dir) {
		h = halfByName(dir, strings.TrimPrefix(path, dir))
	}
	return h
}

// halfByName looks at the last name in named. If that is a folder, rest leads from it to the file.
func halfByName(named, rest string) half {
	parts := halfName.FindStringSubmatch(filepath.Base(named))
	if parts == nil {
		return half{}
	}
	prefix, word, suffix := parts[1], parts[2], parts[3]
	h := half{isBefore: strings.EqualFold(word, "before"), isAfter: strings.EqualFold(word, "after")}
	otherWords := befores
	if h.isBefore {
		otherWords = afters
	}
	// Only NAME.after.json and after.json are surely halves: a lone sum_after.json is a program of its own.
	isSure := rest == "" && (prefix == "" || strings.HasSuffix(prefix, ".")) && suffix == filepath.Ext(suffix)
	for _, otherWord := range otherWords {
		twin := filepath.Join(filepath.Dir(named), prefix+otherWord+suffix)
		h.other = withAnyExtension(twin + rest)
		if h.other != "" {
			return h
		}
		isSure = isSure || rest != "" && exists(twin)
	}
	if !isSure {
		return half{}
	}
	return h
}

// IsAfter reports whether a file is named as the second half of a pair.
func IsAfter(path string) bool { return halfByName(path, "").isAfter }

// withAnyExtension returns the path if the file is there, or else a program with its stem, or "".
func withAnyExtension(path string) string {
	if exists(path) {
		return path
	}
	stem := strings.TrimSuffix(path, filepath.Ext(path))
	for _, extension := range extensions {
		if !halfSuffix.MatchString(path) && exists(stem+extension) {
			return stem + extension
		}
	}
	return ""
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
