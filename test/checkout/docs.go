package checkout

import (
	"fmt"
	"os"
	"regexp"
	"strings"
)

var notInAnchors = regexp.MustCompile(`[^a-z0-9 _-]`)

// Section returns the fenced code blocks between a heading in docs/ and the next
// heading. It takes a link, such as "upgrade.md#upgrade", and fails if that leads nowhere.
func Section(link string) ([]string, error) {
	page, anchor, _ := strings.Cut(link, "#")
	text, err := os.ReadFile(Path("docs", page))
	if err != nil {
		return nil, err
	}
	var (
		blocks                    []string
		found, inSection, inBlock bool
	)
	for line := range strings.Lines(string(text)) {
		switch {
		case strings.HasPrefix(strings.TrimSpace(line), "```"):
			if inBlock = !inBlock; inBlock && inSection {
				blocks = append(blocks, "")
			}
		case inBlock && inSection:
			blocks[len(blocks)-1] += line
		case !inBlock && strings.HasPrefix(line, "#"):
			inSection = anchorOf(line) == anchor
			found = found || inSection
		}
	}
	if !found {
		return nil, fmt.Errorf("docs/%s has no heading for #%s", page, anchor)
	}
	return blocks, nil
}

// anchorOf returns the anchor that GitHub gives a heading.
func anchorOf(heading string) string {
	words := notInAnchors.ReplaceAllString(strings.ToLower(heading), "")
	return strings.ReplaceAll(strings.TrimSpace(words), " ", "-")
}
