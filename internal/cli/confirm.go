package cli

import (
	"bufio"
	"errors"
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
	answer, _ := s.ask(question)
	return requireYes(answer)
}

// confirmIfAnswered is like confirm, but goes on if there is neither a terminal nor any input, as in a pipeline.
func (s *session) confirmIfAnswered(question string) error {
	if s.readsNullDevice() {
		return nil
	}
	answer, err := s.ask(question)
	if answer == "" && errors.Is(err, io.EOF) && !s.interactive() {
		return nil
	}
	return requireYes(answer)
}

func (s *session) readsNullDevice() bool {
	file, ok := s.in.(*os.File)
	if !ok || s.interactive() {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}

func (s *session) ask(question string) (string, error) {
	s.errOut.Promptf("%s [y/N] ", question)
	answer, err := bufio.NewReader(io.LimitReader(s.in, 1024)).ReadString('\n')
	if err != nil || !s.interactive() {
		s.errOut.Linef("") // No terminal echoed a newline, so end the prompt's line.
	}
	return answer, err
}

func requireYes(answer string) error {
	switch strings.ToLower(strings.Trim(answer, "\ufeff \t\r\n")) {
	case "y", "yes":
		return nil
	}
	return fail(exitNo, "declined; nothing was done").next("Answer y, or pass --yes.")
}
