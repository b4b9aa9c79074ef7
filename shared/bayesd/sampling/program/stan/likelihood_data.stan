// The likelihood is a sum of blocks: weighted log densities or log probabilities, each of one kind, on some rows.
int n_numbers;
vector[n_numbers] numbers;  // responses, weights and all else that is known; the arrays below say where runs start
int n_blocks;
array[n_blocks] int block_rows;
array[n_blocks] int kind;
array[n_blocks] int measure;
array[n_blocks] int block_link;
array[n_blocks] int block_steps;
array[n_blocks] int by_row;    // its probabilities are found one row at a time
array[n_blocks] int hurdle;    // the distribution is that of the counts above zero
array[n_blocks] int inflated;  // the last input is the log odds of an extra zero, which lies in the interval
array[n_blocks] int y_at;      // or the start of each row's interval
array[n_blocks] int high_at;
array[n_blocks] int weights_at;
array[n_blocks] int trials_at;

// Each block has up to four inputs, which are taken from their links' scales to those that its density wants.
array[n_blocks] int first_input;
array[n_blocks] int last_input;
array[n_blocks, 4] int slot_rows;
int n_inputs;
array[n_inputs] int input_rows;
array[n_inputs] int slot;
array[n_inputs] int from_link;  // 0 where nothing is to be done
array[n_inputs] int to_link;
array[n_inputs] int variances_at;
array[n_inputs] int log_rates_at;
array[n_inputs] int first_part;
array[n_inputs] int last_part;
int n_parts;
array[n_parts, 5] int parts;  // see part_values
int n_picks;
array[n_picks] int picks;
array[2] int row_designs_shape;
matrix[row_designs_shape[1], row_designs_shape[2]] row_designs;
