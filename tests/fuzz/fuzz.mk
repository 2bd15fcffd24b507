# A target is tests/fuzz/NAME_fuzz.c. Its seeds are in seeds/NAME, and its words, if it has any, in
# NAME.dict. What a run finds goes under build/fuzz.

FUZZ_NAMES   := $(filter $(ONLY)%,$(patsubst tests/fuzz/%_fuzz.c,%,$(wildcard tests/fuzz/*_fuzz.c)))
FUZZ_BUILD   := build/fuzz
FUZZ_RUNS    ?= 30000
FUZZ_SECONDS ?= 300

.PHONY: fuzz fuzz-test fuzz-programs

# $(call run_fuzzer,NAME,CORPUS,FLAGS)
run_fuzzer = mkdir -p $2 && $(FUZZ_BUILD)/tests/fuzz/$1_fuzz $2 $(wildcard tests/fuzz/seeds/$1) \
	$(addprefix -dict=,$(wildcard tests/fuzz/$1.dict)) -max_len=4096 -timeout=20 -verbosity=0 \
	-print_final_stats=1 -artifact_prefix=$(FUZZ_BUILD)/$1- $3

fuzz-test: fuzz-programs ## fuzz each parser briefly, from a fixed seed; ONLY=request picks one
	@rm -rf $(FUZZ_BUILD)/short
	@$(MAKE) -j$(JOBS) --output-sync $(FUZZ_NAMES:%=fuzz-briefly-%)

fuzz-briefly-%:
	@echo "fuzzing $*"
	@$(call run_fuzzer,$*,$(FUZZ_BUILD)/short/$*,-seed=1 -runs=$(FUZZ_RUNS) -max_total_time=30)

fuzz: fuzz-programs ## fuzz each parser for FUZZ_SECONDS, keeping the corpus between runs
	@$(foreach name,$(FUZZ_NAMES),echo "fuzzing $(name)" && \
		$(call run_fuzzer,$(name),$(FUZZ_BUILD)/corpus/$(name),-max_total_time=$(FUZZ_SECONDS)) &&) true

fuzz-programs:
	@.make/need $(BUILD_PACKAGES) clang libclang-rt-dev
	@$(MAKE) -j$(JOBS) CC=clang CFLAGS='-O1 -g' BUILD=$(FUZZ_BUILD) \
		SANITIZE=fuzzer-no-link,address,undefined $(FUZZ_NAMES:%=$(FUZZ_BUILD)/tests/fuzz/%_fuzz)

$(BUILD)/tests/fuzz/%_fuzz: $(BUILD)/tests/fuzz/%_fuzz.o $(ARCHIVE)
	@$(LINK) -fsanitize=fuzzer $(filter %.o,$^) $(ARCHIVE) $(LIBS) -o $@

$(BUILD)/tests/fuzz/request_fuzz: $(BUILD)/tests/support/asking.o
