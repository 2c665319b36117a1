"""Kills each writing command at its I/O calls, fails those calls, and fills the disk at them."""

import shutil
import signal
from collections import Counter
from collections.abc import Sequence
from subprocess import CompletedProcess

from harness import (
    FIXTURE_DIRECTORY,
    PROGRAM_DIRECTORY,
    TemporaryDirectoryTest,
    format_pgn_game,
    print_statistics,
    read_sample_games,
    sample_cases,
)
from reference_reader import LOG_SELECTOR_OFFSET, read_format_version, read_tables, strip_timestamps

ENGINE_OPTIONS = "--engine sample_engine --threads 1 --nodes 1000"
AUTOPLAY_COMMAND = f"bookctl autoplay a.book {ENGINE_OPTIONS} --seed 1 --max-plies 12 --games"
INJECTIONS_PER_KIND = 12
INJECTED_FAULT_COUNTS: Counter[str] = Counter()


def tearDownModule() -> None:
    print_statistics(f"Faults injected: {dict(INJECTED_FAULT_COUNTS)}")


class IoFaultsTest(TemporaryDirectoryTest):
    fixture_files: dict[str, bytes] = {}

    def setUp(self) -> None:
        super().setUp()
        if not self.fixture_files:
            self.make_full_book("a.book", 20)
            (self.directory / "more.pgn").write_text("".join(read_sample_games()[20:40]))
            (self.directory / "annotated.pgn").write_text(
                format_pgn_game("1. b3! {Quiet.} e5 (1... d5!? 2. Bb2) 2. Bb2")
            )
            (self.directory / "more.tsv").write_text("eco\tname\tpgn\nC20\tOpen Game\t1. e4 e5\n")
            self.run_checked("bookctl import b.book more.pgn --plies 8")
            self.run_checked("bookctl export b.book old.bin")
            self.fixture_files.update(self.read_files())
        self.restore_files(self.fixture_files)

    def run_with_fault(
        self, command: str, fault: str = "none:0"
    ) -> tuple[CompletedProcess[str], list[list[str]]]:
        trace = self.directory.parent / "trace"
        module = PROGRAM_DIRECTORY / "fault_injector.so"
        result = self.run_command(command, LD_PRELOAD=str(module), FAULT=fault, FAULT_TRACE=str(trace))
        return result, [line.split("\t") for line in trace.read_text().splitlines()]

    def read_state(self, target: str, keeps_scores: bool) -> object:
        if not (self.directory / target).exists():
            return None
        if not target.endswith(".book"):
            return (self.directory / target).read_bytes()
        self.run_checked(f"bookctl verify {target}")
        book = self.directory / target
        tables = strip_timestamps(read_tables(book), read_format_version(book))
        if not keeps_scores:
            return tables
        # Scores are committed incrementally, and the book is created for them if necessary.
        del tables["scores"], tables["totals"]
        return tables if any(tables.values()) else None

    def check_syncs(self, calls: list[list[str]]) -> None:
        """Asserts that no operation in `calls` depends on unsynced data, which a power failure would lose."""
        unsynced: set[str] = set()
        unsynced_selectors: set[str] = set()
        for operation, file, *arguments in calls:
            if operation in ("link", "rename"):
                self.assertNotIn(file, unsynced, "linked or renamed before it was synced")
                unsynced.add("<directory>")
            elif operation in ("write", "truncate") and not file.endswith("(deleted)"):
                self.assertNotIn(file, unsynced_selectors, "modified before its log selector was synced")
                if arguments == [str(LOG_SELECTOR_OFFSET)] and file.endswith(".book"):
                    self.assertNotIn(file, unsynced, "log selector written before the blocks were synced")
                    unsynced_selectors.add(file)
                if operation == "write":
                    unsynced.add(file)
            elif operation == "delete":
                self.assertFalse(
                    file.endswith("-wal") and file[:-4] in unsynced, "WAL deleted before the book was synced"
                )
                unsynced.discard(file)
            elif operation.startswith("sync"):
                unsynced.discard("<directory>" if operation == "sync-directory" else file)
                unsynced_selectors.discard(file)
        self.assertEqual(unsynced, set())

    def check_fault_atomicity(
        self,
        command: str,
        target: str = "a.book",
        intermediate_commands: Sequence[str] = (),
        keeps_scores: bool = False,
    ) -> None:
        """Injects faults into `command` and asserts that `target` is in its old or its new state.

        `intermediate_commands` produce the other states in which `command` may stop.
        """
        initial_files = self.read_files()
        allowed_states = [self.read_state(target, keeps_scores)]
        for reference in (*intermediate_commands, command):
            self.restore_files(initial_files)
            reference_result, calls = self.run_with_fault(reference)
            self.assertIn(reference_result.returncode, (0, 1), reference_result.stderr)
            allowed_states.append(self.read_state(target, keeps_scores))
        self.assertNotEqual(allowed_states[0], allowed_states[-1], "the command must change something")
        self.check_syncs(calls)
        expected_files = self.list_files()

        failure_count = 0
        for kind in ("kill", "fail", "full"):
            call_numbers = [
                number
                for number, call in enumerate(calls, 1)
                if kind != "full" or call[0] in ("write", "create", "link")
            ]
            for call_number in sample_cases(call_numbers, INJECTIONS_PER_KIND, command + kind):
                with self.subTest(fault=f"{kind}:{call_number}", call=calls[call_number - 1]):
                    self.restore_files(initial_files)
                    result, traced_calls = self.run_with_fault(command, f"{kind}:{call_number}")
                    if len(traced_calls) >= call_number:
                        INJECTED_FAULT_COUNTS[
                            f"fail {traced_calls[call_number - 1][0]}" if kind == "fail" else kind
                        ] += 1
                    state = self.read_state(target, keeps_scores)
                    self.assertTrue(state in allowed_states, f"state is neither old nor new: {result.stderr}")
                    if result.returncode in (0, 1):
                        self.assertTrue(state == allowed_states[-1], "success reported without the change")
                    elif kind == "kill":
                        self.assertEqual(result.returncode, -signal.SIGKILL, result.stderr)
                    else:
                        self.assertTrue(
                            state != allowed_states[-1] or intermediate_commands,
                            f"failure reported after the change: {result.stderr}",
                        )
                        is_created = target not in initial_files and (self.directory / target).exists()
                        is_changed = state != allowed_states[0] or is_created
                        self.check_failure(result, 4 if is_changed and command.startswith("bookctl") else 3)
                    failure_count += result.returncode not in (0, 1)
                    self.check_cleanup(command, target, expected_files, state == allowed_states[0])
        self.assertGreater(failure_count, 0, "no fault reached the command")

    def check_failure(self, result: CompletedProcess[str], expected_status: int) -> None:
        self.assertEqual(result.returncode, expected_status, result.stderr)
        self.assertRegex(result.stderr, "(bookctl|learner): .")
        self.assertNotRegex(result.stderr, "damaged|corrupt|not a book")

    def check_cleanup(self, command: str, target: str, expected_files: list[str], is_unchanged: bool) -> None:
        """Asserts that the next write to `target` removes the temporary files left by a fault."""
        if set(self.list_files()) <= set(expected_files):
            return
        needs_edit = target.endswith(".book") and not is_unchanged
        # `set` also lists the position's moves, and a slice's settings prevent that.
        edit = f"bookctl import {target} more.pgn" if target == "slice.book" else f"bookctl set {target} h3=1"
        self.assertIn(self.run_command(edit if needs_edit else command).returncode, (0, 1))
        self.assertEqual(self.list_files(), expected_files)

    def test_import(self) -> None:
        self.check_fault_atomicity("bookctl import a.book more.pgn --plies 12 --threads 1")

    def test_import_of_a_few_games(self) -> None:
        self.check_fault_atomicity("bookctl import a.book annotated.pgn --threads 1")

    def test_import_into_a_new_book(self) -> None:
        self.check_fault_atomicity("bookctl import new.book more.pgn --plies 12 --threads 1", "new.book")

    def test_import_that_spills(self) -> None:
        (self.directory / "many.pgn").write_text("".join(read_sample_games()[:20]) * 300)
        command = "bookctl import new.book many.pgn --keep-duplicates --memory 1M"
        self.assertTrue(
            any("(deleted)" in call[1] for call in self.run_with_fault(command)[1]), "nothing spilled"
        )
        (self.directory / "new.book").unlink()
        self.check_fault_atomicity(command, "new.book")

    def test_import_of_a_polyglot_book(self) -> None:
        self.check_fault_atomicity("bookctl import a.book old.bin")

    def test_add(self) -> None:
        self.check_fault_atomicity("bookctl add a.book annotated.pgn")

    def test_set(self) -> None:
        self.check_fault_atomicity("bookctl set a.book --at 'e4 c5' Nf3=5 b4=ban --comment Why")

    def test_set_in_a_new_book(self) -> None:
        self.check_fault_atomicity("bookctl set new.book e4=7", "new.book")

    def test_remove(self) -> None:
        self.check_fault_atomicity("bookctl remove a.book e4")

    def test_prune(self) -> None:
        self.check_fault_atomicity("bookctl prune a.book --min-games 2")

    def test_merge(self) -> None:
        self.check_fault_atomicity("bookctl merge new.book a.book b.book", "new.book")

    def test_merge_that_replaces_a_book(self) -> None:
        self.check_fault_atomicity("bookctl merge a.book b.book --force")

    def test_names(self) -> None:
        self.check_fault_atomicity("bookctl names a.book more.tsv")

    def test_learn(self) -> None:
        self.check_fault_atomicity("bookctl learn a.book first.pgn --both")

    def test_forget(self) -> None:
        self.check_fault_atomicity("bookctl forget a.book")

    def test_config(self) -> None:
        self.check_fault_atomicity("bookctl config a.book policy=cycle")

    def test_undo(self) -> None:
        self.check_fault_atomicity("bookctl undo a.book")

    def test_check(self) -> None:
        self.run_checked("bookctl add a.book --line '1. e4! e5! 2. Qh5! Nc6! 3. Qxe5+! Nxe5!'")
        self.check_fault_atomicity(
            f"bookctl check a.book {ENGINE_OPTIONS} --at 'e4 e5 Qh5 Nc6' --apply", keeps_scores=True
        )

    def test_expand(self) -> None:
        self.check_fault_atomicity(f"bookctl expand a.book {ENGINE_OPTIONS} --positions 3", keeps_scores=True)

    def test_expand_a_new_book(self) -> None:
        self.check_fault_atomicity(
            f"bookctl expand new.book {ENGINE_OPTIONS} --positions 3", "new.book", keeps_scores=True
        )

    def test_autoplay(self) -> None:
        self.check_fault_atomicity(f"{AUTOPLAY_COMMAND} 2", intermediate_commands=[f"{AUTOPLAY_COMMAND} 1"])

    def test_export(self) -> None:
        self.check_fault_atomicity("bookctl export a.book old.bin", "old.bin")

    def test_export_to_a_new_compressed_file(self) -> None:
        self.check_fault_atomicity("bookctl export a.book new.pgn.gz", "new.pgn.gz")

    def test_split(self) -> None:
        self.check_fault_atomicity("bookctl split games.parts more.pgn --threads 1", "games.parts")

    def test_gather(self) -> None:
        self.run_checked("bookctl split games.parts more.pgn --plies 12")
        self.check_fault_atomicity("bookctl gather a.book games.parts --part 1 --threads 1")

    def test_reduce(self) -> None:
        self.run_checked("bookctl import part.book more.pgn --plies 4")
        self.check_fault_atomicity("bookctl reduce slice.book part.book --prune-below 2", "slice.book")

    def test_concatenate(self) -> None:
        self.run_checked("bookctl import part.book more.pgn --plies 4")
        self.run_checked("bookctl reduce 1.slice part.book")
        self.check_fault_atomicity("bookctl concatenate all.book 1.slice", "all.book")

    def test_scores(self) -> None:
        (self.directory / "fens").write_text("4k3/8/8/8/8/8/4P3/4K3 w - - 0 1\n")
        (self.directory / "scores.jsonl").write_text(
            self.run_checked(f"bookctl search fens {ENGINE_OPTIONS} --nodes 2000")
        )
        self.check_fault_atomicity("bookctl scores a.book scores.jsonl")

    def test_salvage(self) -> None:
        self.check_fault_atomicity("bookctl verify a.book --salvage new.book", "new.book")

    def test_learning_through_the_library(self) -> None:
        self.check_fault_atomicity("learner a.book 1 2", intermediate_commands=["learner a.book 1 1"])

    def test_backup(self) -> None:
        self.check_fault_atomicity("bookctl backup a.book b.book --force", "b.book")

    def test_migration(self) -> None:
        shutil.copy(FIXTURE_DIRECTORY / "version-1-full.book", self.directory / "a.book")
        self.check_fault_atomicity("bookctl set a.book h4=2")

    def test_migration_with_a_leftover_wal(self) -> None:
        self.copy_version_1_book("a.book")
        self.check_fault_atomicity("bookctl undo a.book")

    def test_commit_that_grows_the_book_over_a_pending_log(self) -> None:
        self.kill_at_selector_write("bookctl set a.book h4=2", write_index=1)
        self.check_fault_atomicity("bookctl import a.book more.pgn --plies 60 --threads 1")

    def kill_at_selector_write(self, command: str, write_index: int, offset: int = 0) -> None:
        """Kills `command` `offset` calls after it sets (`write_index` 0) or clears (1) the log selector."""
        initial_files = self.read_files()
        calls = enumerate(self.run_with_fault(command)[1], 1)
        call_numbers = [number for number, call in calls if call[2:] == [str(LOG_SELECTOR_OFFSET)]]
        self.restore_files(initial_files)
        result = self.run_with_fault(command, f"kill:{call_numbers[write_index] + offset}")[0]
        self.assertEqual(result.returncode, -signal.SIGKILL)

    def test_killed_commit_leaves_one_complete_file_and_does_not_affect_its_replacement(self) -> None:
        command = "bookctl import a.book more.pgn --plies 12 --threads 1"
        self.run_checked(command)
        expected_state = self.read_state("a.book", keeps_scores=False)
        for offset in (1, 3, 5, 7, 9):  # Before and during the checkpoint.
            with self.subTest(offset=offset):
                self.restore_files(self.fixture_files)
                self.kill_at_selector_write(command, 0, offset)
                self.assertEqual(self.list_files(), sorted(self.fixture_files))
                shutil.copy(self.directory / "a.book", self.directory / "copy.book")
                self.assertTrue(self.read_state("copy.book", keeps_scores=False) == expected_state)
                salvage = self.run_json("verify a.book --salvage salvaged.book")["salvaged"]
                self.assertEqual({table["lost"] for table in salvage.values()}, {0})
                shutil.copy(self.directory / "b.book", self.directory / "a.book")
                self.run_checked("bookctl verify a.book")
                self.assertTrue(self.read_files()["a.book"] == self.fixture_files["b.book"])

    def test_reading_needs_no_disk_space(self) -> None:
        self.kill_at_selector_write("bookctl set a.book h4=2", write_index=0, offset=1)
        self.copy_version_1_book("c.book")
        for book in ("a.book", "b.book", "c.book"):
            result, calls = self.run_with_fault(f"bookctl pick {book}", "full:1")
            self.assertEqual(result.returncode, 0, result.stderr)
            self.assertEqual({call[0] for call in calls}, {"open", "size", "lock", "read"})

    def test_a_running_writer_keeps_its_staged_file(self) -> None:
        old_content = (self.directory / "a.book").read_bytes()
        autoplay = self.start_process(f"{AUTOPLAY_COMMAND} 1000000 --pgn games.pgn")
        self.wait_until(lambda: (self.directory / "a.book").read_bytes() != old_content)
        (self.directory / "games.pgn.staged-notes").touch()
        self.run_checked("bookctl export a.book games.pgn")
        self.assertTrue(any(self.directory.glob("games.pgn.staged-*[0-9]")))
        autoplay.terminate()
        self.assertIn("the finished games are kept", autoplay.communicate()[1])
        self.assertEqual([name for name in self.list_files() if "staged" in name], ["games.pgn.staged-notes"])
