package scope

import (
	"fmt"
	"strings"
)

// SomeOf lists the first ten names, and counts the others.
func SomeOf(names []string) string {
	const most = 10
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}
