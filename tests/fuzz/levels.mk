$(patsubst %,$(BUILD)/tests/fuzz/%_fuzz,ros tiled_json tmx): $(BUILD)/tests/support/asking.o
