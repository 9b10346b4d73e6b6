package cli

import (
	"bufio"
	"io"
	"os"
	"strings"

	"golang.org/x/term"
)

func (s *session) interactive() bool {
	file, ok := s.in.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// confirm asks a question, and returns an error unless the answer is yes. EOF counts as no.
func (s *session) confirm(question string) error {
	s.errOut.Promptf("%s [y/N] ", question)
	answer, err := bufio.NewReader(io.LimitReader(s.in, 1024)).ReadString('\n')
	if err != nil || !s.interactive() {
		s.errOut.Linef("") // No terminal echoed a newline, so end the prompt's line.
	}
	switch strings.ToLower(strings.Trim(answer, "\ufeff \t\r\n")) {
	case "y", "yes":
		return nil
	}
	return fail(exitNo, "declined; nothing was done").next("Answer y, or pass --yes.")
}
