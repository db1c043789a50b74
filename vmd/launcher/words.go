package launcher

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
)

// maxOptionFile bounds an argument or options file. The longest class paths take a few megabytes.
const maxOptionFile = 64 << 20

const whiteSpace = " \t\f\r\n"

// readOptionFile returns a file's text without its byte order mark.
func readOptionFile(path string) (string, error) {
	var data []byte
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		data, err = io.ReadAll(io.LimitReader(file, maxOptionFile+1))
	}
	text := strings.TrimPrefix(string(data), "\ufeff")
	switch {
	case err != nil:
		return "", fmt.Errorf("could not open `%s': %w", path, cause(err))
	case len(data) > maxOptionFile:
		return "", fmt.Errorf("`%s' is larger than %d MB", path, maxOptionFile>>20)
	case strings.Contains(text, "\x00"):
		return "", fmt.Errorf("`%s' is binary or UTF-16: save it as UTF-8", path)
	}
	return text, nil
}

// cause strips the operation and path from a file system error.
func cause(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}

// splitArgFile splits the text of an @file. Outside quotes, # starts a comment and a backslash is itself. Inside,
// a backslash escapes a character or continues the line; an unclosed quote ends with its line.
func splitArgFile(text string) []string {
	var words []string
	for {
		text = strings.TrimLeft(text, whiteSpace)
		switch {
		case text == "":
			return words
		case text[0] == '#':
			_, text = cutBefore(text, "\r\n")
		default:
			var word string
			word, text = argFileWord(text)
			words = append(words, word)
		}
	}
}

func argFileWord(text string) (string, string) {
	var word strings.Builder
	for {
		var plain string
		plain, text = cutBefore(text, whiteSpace+`#"'`)
		word.WriteString(plain)
		if text == "" || text[0] != '"' && text[0] != '\'' {
			return word.String(), text
		}
		text = appendQuoted(&word, text[:1], text[1:])
	}
}

// appendQuoted takes text up to the closing quote, and returns what follows.
func appendQuoted(word *strings.Builder, quote, text string) string {
	for {
		var plain string
		plain, text = cutBefore(text, "\\\r\n"+quote)
		word.WriteString(plain)
		if !strings.HasPrefix(text, `\`) {
			return strings.TrimPrefix(text, quote)
		}
		text = text[1:]
		switch {
		case text == "":
			return ""
		case text[0] == '\r' || text[0] == '\n':
			text = strings.TrimLeft(text, whiteSpace)
		default:
			escaped := text[0]
			if i := strings.IndexByte("nrtf", escaped); i >= 0 {
				escaped = "\n\r\t\f"[i]
			}
			word.WriteByte(escaped)
			text = text[1:]
		}
	}
}

// cutBefore splits text in front of the first of chars, or at its end.
func cutBefore(text, chars string) (string, string) {
	if i := strings.IndexAny(text, chars); i >= 0 {
		return text[:i], text[i:]
	}
	return text, ""
}

// SplitOptions splits an environment variable or a VM options file, which have quotes but no escapes or comments.
func SplitOptions(text string) ([]string, error) {
	var words []string
	for text = strings.TrimLeft(text, whiteSpace); text != ""; text = strings.TrimLeft(text, whiteSpace) {
		var word strings.Builder
		for text != "" && strings.IndexByte(whiteSpace, text[0]) < 0 {
			var part string
			if quote := text[:1]; quote == `"` || quote == "'" {
				var closed bool
				part, text, closed = strings.Cut(text[1:], quote)
				if !closed {
					return nil, errors.New("unmatched quote")
				}
			} else {
				part, text = cutBefore(text, whiteSpace+`"'`)
			}
			word.WriteString(part)
		}
		words = append(words, word.String())
	}
	return words, nil
}
