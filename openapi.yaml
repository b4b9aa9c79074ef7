openapi: 3.1.0
info:
  title: bayesd
  summary: Fits brms-style Bayesian regression models, and answers questions about them.
  description: 'Upload a data set, post a brms formula to `/v1/fits`, and read the summary.


    - Every `/v1` route needs `Authorization: Bearer KEY`.

    - `Prefer: wait=60` holds a request until its work is done.

    - Errors are `application/problem+json`, with a stable `code`, a `detail` and often a `hint`.

    '
  version: 0.1.0
paths:
  /v1/datasets:
    post:
      tags:
      - Data sets
      summary: Upload Dataset
      description: 'Upload a file as a new data set: in the multipart field `file`, or as the body with `filename`.'
      operationId: upload_dataset
      parameters:
      - name: format
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - csv
            - excel
            - parquet
            - spss
            - stata
            - rds
            - rdata
            - json
            - jsonl
            - binary
            type: string
          - type: 'null'
          description: By default the file's name tells.
          title: Format
        description: By default the file's name tells.
      - name: sheet
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: The sheet of a workbook, or the data frame of an RData file.
          title: Sheet
        description: The sheet of a workbook, or the data frame of an RData file.
      - name: encoding
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: Needed for text that is not in UTF-8, UTF-16, UTF-32 or Windows-1252.
          title: Encoding
        description: Needed for text that is not in UTF-8, UTF-16, UTF-32 or Windows-1252.
      - name: delimiter
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            pattern: ^([\t !#-~]|tab)$
          - type: 'null'
          description: One character, or `tab`.
          title: Delimiter
        description: One character, or `tab`.
      - name: quotes
        in: query
        required: false
        schema:
          anyOf:
          - type: boolean
          - type: 'null'
          description: Whether quotation marks enclose values. With false they are text like any other.
          title: Quotes
        description: Whether quotation marks enclose values. With false they are text like any other.
      - name: decimal
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - .
            - ','
            type: string
          - type: 'null'
          title: Decimal
      - name: header_row
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            maximum: 10000
            minimum: 0
          - type: 'null'
          description: The row of the file that names the columns, counted from 1. With 0 they are named V1, V2
            and so on.
          title: Header Row
        description: The row of the file that names the columns, counted from 1. With 0 they are named V1, V2 and
          so on.
      - name: skip_after_header
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            maximum: 10000
            minimum: 0
          - type: 'null'
          description: Rows below the header that are not data, such as units.
          title: Skip After Header
        description: Rows below the header that are not data, such as units.
      - name: skip_footer
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            maximum: 10000
            minimum: 0
          - type: 'null'
          description: Rows at the end that are not data, such as totals.
          title: Skip Footer
        description: Rows at the end that are not data, such as totals.
      - name: fill
        in: query
        required: false
        schema:
          type: boolean
          description: Whether a line of text with too few fields just ends in empty cells.
          default: false
          title: Fill
        description: Whether a line of text with too few fields just ends in empty cells.
      - name: missing
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
          description: Further codes for a missing value in every column.
          default: []
          title: Missing
        description: Further codes for a missing value in every column.
      - name: labels
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
          description: Spellings of a missing value that are labels in every column of text, such as `NA`.
          default: []
          title: Labels
        description: Spellings of a missing value that are labels in every column of text, such as `NA`.
      - name: filename
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 200
            pattern: ^[^\x00-\x1f]+$
          - type: 'null'
          description: Its extension tells the format. By default the name of the multipart file, or `data.csv`.
          title: Filename
        description: Its extension tells the format. By default the name of the multipart file, or `data.csv`.
      - name: columns
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: 'Declarations by column, as a JSON object. Each may have `type` (`numeric`, `logical`, `factor`,

            `ordered`, `date` or `datetime`), `levels`, `missing`, `labels` and `format`.'
          examples:
          - '{"dose": {"levels": ["low", "high"]}}'
          title: Columns
        description: 'Declarations by column, as a JSON object. Each may have `type` (`numeric`, `logical`, `factor`,

          `ordered`, `date` or `datetime`), `levels`, `missing`, `labels` and `format`.'
      - name: name
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 200
            pattern: ^[^\x00-\x1f/.][^\x00-\x1f/]*$
          - type: 'null'
          description: Stands for the id wherever one is needed. It has no slash, and does not start with a period.
          title: Name
        description: Stands for the id wherever one is needed. It has no slash, and does not start with a period.
      - name: Idempotency-Key
        in: header
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 255
          - type: 'null'
          description: Any unique text. For 24 hours, a repeat gives what the first request created.
          title: Idempotency-Key
        description: Any unique text. For 24 hours, a repeat gives what the first request created.
      responses:
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Dataset'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedMediaType'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              required:
              - file
              properties:
                file:
                  type: string
                  format: binary
          application/octet-stream:
            schema:
              type: string
              format: binary
      security:
      - key: []
    get:
      tags:
      - Data sets
      summary: List Datasets
      description: The project's data sets, each at its latest version.
      operationId: list_datasets
      parameters:
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 500
          minimum: 1
          description: The most items on a page.
          default: 50
          title: Limit
        description: The most items on a page.
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            pattern: ^[0-9]{1,12}\.[0-9]{1,12}-[a-z0-9_]+$
          - type: 'null'
          description: The last page's `next`.
          title: Cursor
        description: The last page's `next`.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DatasetPage'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/datasets/{dataset}/versions:
    post:
      tags:
      - Data sets
      summary: Upload Version
      description: Replace a data set's rows, or append to them. Options carry over, and earlier versions stay.
      operationId: upload_version
      parameters:
      - name: dataset
        in: path
        required: true
        schema:
          type: string
          title: Dataset
      - name: format
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - csv
            - excel
            - parquet
            - spss
            - stata
            - rds
            - rdata
            - json
            - jsonl
            - binary
            type: string
          - type: 'null'
          description: By default the file's name tells.
          title: Format
        description: By default the file's name tells.
      - name: sheet
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: The sheet of a workbook, or the data frame of an RData file.
          title: Sheet
        description: The sheet of a workbook, or the data frame of an RData file.
      - name: encoding
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: Needed for text that is not in UTF-8, UTF-16, UTF-32 or Windows-1252.
          title: Encoding
        description: Needed for text that is not in UTF-8, UTF-16, UTF-32 or Windows-1252.
      - name: delimiter
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            pattern: ^([\t !#-~]|tab)$
          - type: 'null'
          description: One character, or `tab`.
          title: Delimiter
        description: One character, or `tab`.
      - name: quotes
        in: query
        required: false
        schema:
          anyOf:
          - type: boolean
          - type: 'null'
          description: Whether quotation marks enclose values. With false they are text like any other.
          title: Quotes
        description: Whether quotation marks enclose values. With false they are text like any other.
      - name: decimal
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - .
            - ','
            type: string
          - type: 'null'
          title: Decimal
      - name: header_row
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            maximum: 10000
            minimum: 0
          - type: 'null'
          description: The row of the file that names the columns, counted from 1. With 0 they are named V1, V2
            and so on.
          title: Header Row
        description: The row of the file that names the columns, counted from 1. With 0 they are named V1, V2 and
          so on.
      - name: skip_after_header
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            maximum: 10000
            minimum: 0
          - type: 'null'
          description: Rows below the header that are not data, such as units.
          title: Skip After Header
        description: Rows below the header that are not data, such as units.
      - name: skip_footer
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            maximum: 10000
            minimum: 0
          - type: 'null'
          description: Rows at the end that are not data, such as totals.
          title: Skip Footer
        description: Rows at the end that are not data, such as totals.
      - name: fill
        in: query
        required: false
        schema:
          type: boolean
          description: Whether a line of text with too few fields just ends in empty cells.
          default: false
          title: Fill
        description: Whether a line of text with too few fields just ends in empty cells.
      - name: missing
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
          description: Further codes for a missing value in every column.
          default: []
          title: Missing
        description: Further codes for a missing value in every column.
      - name: labels
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
          description: Spellings of a missing value that are labels in every column of text, such as `NA`.
          default: []
          title: Labels
        description: Spellings of a missing value that are labels in every column of text, such as `NA`.
      - name: filename
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 200
            pattern: ^[^\x00-\x1f]+$
          - type: 'null'
          description: Its extension tells the format. By default the name of the multipart file, or `data.csv`.
          title: Filename
        description: Its extension tells the format. By default the name of the multipart file, or `data.csv`.
      - name: columns
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: 'Declarations by column, as a JSON object. Each may have `type` (`numeric`, `logical`, `factor`,

            `ordered`, `date` or `datetime`), `levels`, `missing`, `labels` and `format`.'
          examples:
          - '{"dose": {"levels": ["low", "high"]}}'
          title: Columns
        description: 'Declarations by column, as a JSON object. Each may have `type` (`numeric`, `logical`, `factor`,

          `ordered`, `date` or `datetime`), `levels`, `missing`, `labels` and `format`.'
      - name: change
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - replace
            - append
            type: string
          - type: 'null'
          description: 'Whether the file holds all rows, or rows to add to those of the latest version. It is required,
            in the

            query or beside the file.'
          title: Change
        description: 'Whether the file holds all rows, or rows to add to those of the latest version. It is required,
          in the

          query or beside the file.'
      - name: allow_repeats
        in: query
        required: false
        schema:
          type: boolean
          description: Append rows even if the data set has them already.
          default: false
          title: Allow Repeats
        description: Append rows even if the data set has them already.
      - name: Idempotency-Key
        in: header
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 255
          - type: 'null'
          description: Any unique text. For 24 hours, a repeat gives what the first request created.
          title: Idempotency-Key
        description: Any unique text. For 24 hours, a repeat gives what the first request created.
      responses:
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Dataset'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedMediaType'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              required:
              - file
              properties:
                file:
                  type: string
                  format: binary
          application/octet-stream:
            schema:
              type: string
              format: binary
      security:
      - key: []
    get:
      tags:
      - Data sets
      summary: List Versions
      description: A data set's versions.
      operationId: list_versions
      parameters:
      - name: dataset
        in: path
        required: true
        schema:
          type: string
          title: Dataset
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 500
          minimum: 1
          description: The most items on a page.
          default: 50
          title: Limit
        description: The most items on a page.
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            pattern: ^[0-9]{1,9}$
          - type: 'null'
          description: The last page's `next`.
          title: Cursor
        description: The last page's `next`.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DatasetPage'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/datasets/{dataset}/declarations:
    post:
      tags:
      - Data sets
      summary: Declare Columns
      description: Set columns' types, levels or missing codes in a new version, with no need for their files.
      operationId: declare_columns
      parameters:
      - name: dataset
        in: path
        required: true
        schema:
          type: string
          title: Dataset
      - name: Idempotency-Key
        in: header
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 255
          - type: 'null'
          description: Any unique text. For 24 hours, a repeat gives what the first request created.
          title: Idempotency-Key
        description: Any unique text. For 24 hours, a repeat gives what the first request created.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Declarations'
      responses:
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Dataset'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedMediaType'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/datasets/{dataset}:
    get:
      tags:
      - Data sets
      summary: Get Dataset
      description: 'A data set, by id or name: its columns, and how its file was read.'
      operationId: get_dataset
      parameters:
      - name: dataset
        in: path
        required: true
        schema:
          type: string
          title: Dataset
      - name: version
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            minimum: 1
            exclusiveMaximum: 2147483648
          - type: 'null'
          description: By default the latest.
          title: Version
        description: By default the latest.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Dataset'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
    delete:
      tags:
      - Data sets
      summary: Delete Dataset
      description: Delete a data set with all its versions.
      operationId: delete_dataset
      parameters:
      - name: dataset
        in: path
        required: true
        schema:
          type: string
          title: Dataset
      - name: with_fits
        in: query
        required: false
        schema:
          type: boolean
          description: Also delete the fits and schedules that use it.
          default: false
          title: With Fits
        description: Also delete the fits and schedules that use it.
      responses:
        '204':
          description: Successful Response
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/datasets/{dataset}/rows:
    get:
      tags:
      - Data sets
      summary: Get Rows
      description: Some rows, as they were read.
      operationId: get_rows
      parameters:
      - name: dataset
        in: path
        required: true
        schema:
          type: string
          title: Dataset
      - name: offset
        in: query
        required: false
        schema:
          type: integer
          maximum: 10000000
          minimum: 0
          default: 0
          title: Offset
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          description: A very wide table gives fewer.
          default: 20
          title: Limit
        description: A very wide table gives fewer.
      - name: version
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            minimum: 1
            exclusiveMaximum: 2147483648
          - type: 'null'
          description: By default the latest.
          title: Version
        description: By default the latest.
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Rows'
        '202':
          description: Not done yet. Ask at `Location` until it answers 200.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobState'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/datasets/{dataset}/export:
    get:
      tags:
      - Data sets
      summary: Export Dataset
      description: All rows, as they were read.
      operationId: export_dataset
      parameters:
      - name: dataset
        in: path
        required: true
        schema:
          type: string
          title: Dataset
      - name: format
        in: query
        required: false
        schema:
          enum:
          - csv
          - parquet
          type: string
          default: csv
          title: Format
      - name: version
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            minimum: 1
            exclusiveMaximum: 2147483648
          - type: 'null'
          description: By default the latest.
          title: Version
        description: By default the latest.
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      responses:
        '200':
          description: The file.
          content:
            text/csv:
              schema:
                type: string
                format: binary
            application/vnd.apache.parquet:
              schema:
                type: string
                format: binary
        '202':
          description: Not done yet. Ask at `Location` until it answers 200.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobState'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/datasets/{dataset}/crosstab:
    get:
      tags:
      - Data sets
      summary: Get Crosstab
      description: The number of rows at each combination of the columns' values.
      operationId: get_crosstab
      parameters:
      - name: dataset
        in: path
        required: true
        schema:
          type: string
          title: Dataset
      - name: columns
        in: query
        required: true
        schema:
          type: array
          items:
            type: string
          minItems: 1
          maxItems: 8
          title: Columns
      - name: version
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            minimum: 1
            exclusiveMaximum: 2147483648
          - type: 'null'
          description: By default the latest.
          title: Version
        description: By default the latest.
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Crosstab'
        '202':
          description: Not done yet. Ask at `Location` until it answers 200.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobState'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/datasets/{dataset}/variation:
    get:
      tags:
      - Data sets
      summary: Get Variation
      description: Whether columns vary within the levels of a group, or only between them.
      operationId: get_variation
      parameters:
      - name: dataset
        in: path
        required: true
        schema:
          type: string
          title: Dataset
      - name: group
        in: query
        required: true
        schema:
          type: string
          title: Group
      - name: columns
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
          description: By default all other columns.
          default: []
          title: Columns
        description: By default all other columns.
      - name: version
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            minimum: 1
            exclusiveMaximum: 2147483648
          - type: 'null'
          description: By default the latest.
          title: Version
        description: By default the latest.
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/GroupVariation'
        '202':
          description: Not done yet. Ask at `Location` until it answers 200.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobState'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/formulas:
    post:
      tags:
      - Models
      summary: Split Formulas
      description: A model's `formula` and `formulas`, from one text. A line that can continue a formula does so.
      operationId: split_formulas
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/FormulaText'
        required: true
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Formulas'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedMediaType'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/fits/{fit_id}/model:
    get:
      tags:
      - Models
      summary: Get Fitted Model
      description: The rows, contrasts and priors of a fit, as in a dry run, and the columns that it predicts from.
      operationId: get_fitted_model
      parameters:
      - name: fit_id
        in: path
        required: true
        schema:
          type: string
          title: Fit Id
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/FittedModel'
        '202':
          description: Not done yet. Ask at `Location` until it answers 200.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobState'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/models:
    post:
      tags:
      - Models
      summary: Create Model
      description: Store a model, to fit to any data set. What needs no data is checked now.
      operationId: create_model
      parameters:
      - name: Idempotency-Key
        in: header
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 255
          - type: 'null'
          description: Any unique text. For 24 hours, a repeat gives what the first request created.
          title: Idempotency-Key
        description: Any unique text. For 24 hours, a repeat gives what the first request created.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ModelSpec'
      responses:
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StoredModel'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedMediaType'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
    get:
      tags:
      - Models
      summary: List Models
      description: The project's stored models, newest first.
      operationId: list_models
      parameters:
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 500
          minimum: 1
          description: The most items on a page.
          default: 50
          title: Limit
        description: The most items on a page.
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            pattern: ^[0-9]{1,12}\.[0-9]{1,12}-[a-z0-9_]+$
          - type: 'null'
          description: The last page's `next`.
          title: Cursor
        description: The last page's `next`.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ModelPage'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/models/{model_id}:
    get:
      tags:
      - Models
      summary: Get Model
      description: A stored model, with its defaults filled in.
      operationId: get_model
      parameters:
      - name: model_id
        in: path
        required: true
        schema:
          type: string
          title: Model Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StoredModel'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
    delete:
      tags:
      - Models
      summary: Delete Model
      description: Delete a model. Its fits have their own copy, and stay.
      operationId: delete_model
      parameters:
      - name: model_id
        in: path
        required: true
        schema:
          type: string
          title: Model Id
      responses:
        '204':
          description: Successful Response
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/families:
    get:
      tags:
      - Models
      summary: List Families
      description: Every family, with its parameters and their links.
      operationId: list_families
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Families'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/dry-runs:
    post:
      tags:
      - Fits
      summary: Dry Run
      description: 'Without sampling: the rows that would be used and dropped, the coefficients, contrasts and priors.'
      operationId: dry_run
      parameters:
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/DryRunRequest'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Preview'
        '202':
          description: Not done yet. Ask at `Location` until it answers 200.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobState'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedMediaType'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/fits:
    post:
      tags:
      - Fits
      summary: Create Fit
      description: Fit a model to a data set. A request with the same seed as an earlier one gives that fit.
      operationId: create_fit
      parameters:
      - name: Idempotency-Key
        in: header
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 255
          - type: 'null'
          description: Any unique text. For 24 hours, a repeat gives what the first request created.
          title: Idempotency-Key
        description: Any unique text. For 24 hours, a repeat gives what the first request created.
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/FitRequest'
      responses:
        '200':
          description: The fit has ended.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/FitState'
        '202':
          description: Accepted, and not done yet. Follow it at `Location`.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/FitState'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedMediaType'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
    get:
      tags:
      - Fits
      summary: List Fits
      description: The project's fits, newest first.
      operationId: list_fits
      parameters:
      - name: status
        in: query
        required: false
        schema:
          anyOf:
          - $ref: '#/components/schemas/JobStatus'
          - type: 'null'
          title: Status
      - name: dataset
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: Only fits to this data set, by id or name.
          title: Dataset
        description: Only fits to this data set, by id or name.
      - name: name
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 200
            pattern: ^[^\x00-\x1f]+$
          - type: 'null'
          description: Only fits with this name.
          title: Name
        description: Only fits with this name.
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 500
          minimum: 1
          description: The most items on a page.
          default: 50
          title: Limit
        description: The most items on a page.
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            pattern: ^[0-9]{1,12}\.[0-9]{1,12}-[a-z0-9_]+$
          - type: 'null'
          description: The last page's `next`.
          title: Cursor
        description: The last page's `next`.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/FitPage'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/fits/{fit_id}:
    get:
      tags:
      - Fits
      summary: Get Fit
      description: 'A fit''s status and progress. With `Prefer: wait`, it answers the moment that the fit ends.'
      operationId: get_fit
      parameters:
      - name: fit_id
        in: path
        required: true
        schema:
          type: string
          title: Fit Id
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/FitState'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
    delete:
      tags:
      - Fits
      summary: Delete Fit
      description: Stop a fit if it is running, and delete it with its draws and its analyses.
      operationId: delete_fit
      parameters:
      - name: fit_id
        in: path
        required: true
        schema:
          type: string
          title: Fit Id
      responses:
        '204':
          description: Successful Response
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/fits/{fit_id}/events:
    get:
      tags:
      - Fits
      summary: Stream Fit Events
      description: Server-sent events of each chain's progress and the time left, until the fit ends.
      operationId: stream_fit_events
      parameters:
      - name: fit_id
        in: path
        required: true
        schema:
          type: string
          title: Fit Id
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      responses:
        '200':
          description: '`progress` events, then one `succeeded`, `failed` or `cancelled`. The data of each is a
            JobState.'
          content:
            text/event-stream:
              schema:
                type: object
                properties:
                  event:
                    type: string
                    enum:
                    - progress
                    - succeeded
                    - failed
                    - cancelled
                  data:
                    type: string
                    contentMediaType: application/json
                    contentSchema:
                      $ref: '#/components/schemas/JobState'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/fits/{fit_id}/cancel:
    post:
      tags:
      - Fits
      summary: Cancel Fit
      description: Stop a fit. One that has ended stays as it is.
      operationId: cancel_fit
      parameters:
      - name: fit_id
        in: path
        required: true
        schema:
          type: string
          title: Fit Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/FitState'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/stan-fits:
    post:
      tags:
      - Fits
      summary: Create Stan Fit
      description: Sample a Stan program of your own. The operator must have allowed that for your key.
      operationId: create_stan_fit
      parameters:
      - name: Idempotency-Key
        in: header
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 255
          - type: 'null'
          description: Any unique text. For 24 hours, a repeat gives what the first request created.
          title: Idempotency-Key
        description: Any unique text. For 24 hours, a repeat gives what the first request created.
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ProgramRequest'
      responses:
        '200':
          description: The fit has ended.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/FitState'
        '202':
          description: Accepted, and not done yet. Follow it at `Location`.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/FitState'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedMediaType'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/fits/{fit_id}/program:
    get:
      tags:
      - Fits
      summary: Get Program
      description: 'The Stan program that a fit sampled: as submitted, or as bayesd wrote it for the formula.'
      operationId: get_program
      parameters:
      - name: fit_id
        in: path
        required: true
        schema:
          type: string
          title: Fit Id
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      responses:
        '200':
          description: The file.
          content:
            text/plain:
              schema:
                type: string
                format: binary
        '202':
          description: Not done yet. Ask at `Location` until it answers 200.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobState'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/fits/{fit_id}/program/data:
    get:
      tags:
      - Fits
      summary: Get Program Data
      description: The data that a fit's Stan program was given, as CmdStan reads it.
      operationId: get_program_data
      parameters:
      - name: fit_id
        in: path
        required: true
        schema:
          type: string
          title: Fit Id
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      responses:
        '200':
          description: The file.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: true
                title: Response Get Program Data
        '202':
          description: Not done yet. Ask at `Location` until it answers 200.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobState'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/fits/{fit_id}/summary:
    get:
      tags:
      - Results
      summary: Get Summary
      description: What brms's `summary()` holds, with the verdict on the fit.
      operationId: get_summary
      parameters:
      - name: fit_id
        in: path
        required: true
        schema:
          type: string
          title: Fit Id
      - name: center
        in: query
        required: false
        schema:
          enum:
          - mean
          - median
          type: string
          description: The mean, with the standard deviation as its error; or the median, with the MAD.
          default: mean
          title: Center
        description: The mean, with the standard deviation as its error; or the median, with the MAD.
      - name: interval
        in: query
        required: false
        schema:
          enum:
          - equal_tailed
          - highest_density
          type: string
          default: equal_tailed
          title: Interval
      - name: probability
        in: query
        required: false
        schema:
          type: number
          exclusiveMaximum: 1
          exclusiveMinimum: 0
          description: The share of the posterior that the interval holds.
          default: 0.95
          title: Probability
        description: The share of the posterior that the interval holds.
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Summary'
        '202':
          description: Not done yet. Ask at `Location` until it answers 200.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobState'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/fits/{fit_id}/summary.txt:
    get:
      tags:
      - Results
      summary: Get Summary Text
      description: The summary as brms prints it.
      operationId: get_summary_text
      parameters:
      - name: fit_id
        in: path
        required: true
        schema:
          type: string
          title: Fit Id
      - name: center
        in: query
        required: false
        schema:
          enum:
          - mean
          - median
          type: string
          description: The mean, with the standard deviation as its error; or the median, with the MAD.
          default: mean
          title: Center
        description: The mean, with the standard deviation as its error; or the median, with the MAD.
      - name: interval
        in: query
        required: false
        schema:
          enum:
          - equal_tailed
          - highest_density
          type: string
          default: equal_tailed
          title: Interval
      - name: probability
        in: query
        required: false
        schema:
          type: number
          exclusiveMaximum: 1
          exclusiveMinimum: 0
          description: The share of the posterior that the interval holds.
          default: 0.95
          title: Probability
        description: The share of the posterior that the interval holds.
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      responses:
        '200':
          description: Successful Response
          content:
            text/plain:
              schema:
                type: string
        '202':
          description: Not done yet. Ask at `Location` until it answers 200.
          content:
            text/plain:
              schema:
                $ref: '#/components/schemas/JobState'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/fits/{fit_id}/group-effects:
    get:
      tags:
      - Results
      summary: Get Group Effects
      description: Each level's deviations (brms's `ranef`) or its own coefficients (`coef`).
      operationId: get_group_effects
      parameters:
      - name: fit_id
        in: path
        required: true
        schema:
          type: string
          title: Fit Id
      - name: center
        in: query
        required: false
        schema:
          enum:
          - mean
          - median
          type: string
          description: The mean, with the standard deviation as its error; or the median, with the MAD.
          default: mean
          title: Center
        description: The mean, with the standard deviation as its error; or the median, with the MAD.
      - name: interval
        in: query
        required: false
        schema:
          enum:
          - equal_tailed
          - highest_density
          type: string
          default: equal_tailed
          title: Interval
      - name: probability
        in: query
        required: false
        schema:
          type: number
          exclusiveMaximum: 1
          exclusiveMinimum: 0
          description: The share of the posterior that the interval holds.
          default: 0.95
          title: Probability
        description: The share of the posterior that the interval holds.
      - name: scope
        in: query
        required: false
        schema:
          enum:
          - ranef
          - coef
          type: string
          description: Each level's deviation from the population's coefficient, or the sum of the two.
          default: ranef
          title: Scope
        description: Each level's deviation from the population's coefficient, or the sum of the two.
      - name: group
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: The default is all groups.
          title: Group
        description: The default is all groups.
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/GroupEffects'
        '202':
          description: Not done yet. Ask at `Location` until it answers 200.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobState'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/fits/{fit_id}/classical:
    get:
      tags:
      - Results
      summary: Get Classical Fit
      description: The same formula and rows by maximum likelihood, as R's `lm`, `glm`, `lmer` and `glmer` give
        them.
      operationId: get_classical_fit
      parameters:
      - name: fit_id
        in: path
        required: true
        schema:
          type: string
          title: Fit Id
      - name: method
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - REML
            - ML
            type: string
          - type: 'null'
          description: The default is REML for a gaussian or lognormal model with group terms, and otherwise ML.
          title: Method
        description: The default is REML for a gaussian or lognormal model with group terms, and otherwise ML.
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Classical'
        '202':
          description: Not done yet. Ask at `Location` until it answers 200.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobState'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/fits/{fit_id}/imputed:
    get:
      tags:
      - Results
      summary: Get Imputed
      description: The missing values of `mi()`, and the true values behind the measurements of `me()` and `mi(se)`.
      operationId: get_imputed
      parameters:
      - name: fit_id
        in: path
        required: true
        schema:
          type: string
          title: Fit Id
      - name: center
        in: query
        required: false
        schema:
          enum:
          - mean
          - median
          type: string
          description: The mean, with the standard deviation as its error; or the median, with the MAD.
          default: mean
          title: Center
        description: The mean, with the standard deviation as its error; or the median, with the MAD.
      - name: interval
        in: query
        required: false
        schema:
          enum:
          - equal_tailed
          - highest_density
          type: string
          default: equal_tailed
          title: Interval
      - name: probability
        in: query
        required: false
        schema:
          type: number
          exclusiveMaximum: 1
          exclusiveMinimum: 0
          description: The share of the posterior that the interval holds.
          default: 0.95
          title: Probability
        description: The share of the posterior that the interval holds.
      - name: variable
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: One of the variables in `mi()` or `me()`. The default is all.
          title: Variable
        description: One of the variables in `mi()` or `me()`. The default is all.
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Imputed'
        '202':
          description: Not done yet. Ask at `Location` until it answers 200.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobState'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/fits/{fit_id}/hypotheses:
    post:
      tags:
      - Results
      summary: Evaluate Hypotheses
      description: Test `a > b`, `a = 0`, `-1 < a < 1` or `a < 0 | b < 0`, or estimate any function of the parameters.
      operationId: evaluate_hypotheses
      parameters:
      - name: fit_id
        in: path
        required: true
        schema:
          type: string
          title: Fit Id
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/HypothesesRequest'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Hypotheses'
        '202':
          description: Not done yet. Ask at `Location` until it answers 200.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobState'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedMediaType'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/fits/{fit_id}/predictions:
    post:
      tags:
      - Results
      summary: Predict
      description: Expected values, new responses or linear predictors, for the fitted rows, new rows or a grid.
      operationId: predict
      parameters:
      - name: fit_id
        in: path
        required: true
        schema:
          type: string
          title: Fit Id
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PredictionRequest'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Predictions'
        '202':
          description: Not done yet. Ask at `Location` until it answers 200.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobState'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedMediaType'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/fits/{fit_id}/residuals:
    post:
      tags:
      - Results
      summary: Compute Residuals
      description: The response minus its predictions, for the fitted rows or new ones.
      operationId: compute_residuals
      parameters:
      - name: fit_id
        in: path
        required: true
        schema:
          type: string
          title: Fit Id
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ResidualsRequest'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Residuals'
        '202':
          description: Not done yet. Ask at `Location` until it answers 200.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobState'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedMediaType'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/fits/{fit_id}/memberships:
    post:
      tags:
      - Results
      summary: Compute Memberships
      description: 'In a mixture, the probability that each row came from each component: brms''s `pp_mixture()`.'
      operationId: compute_memberships
      parameters:
      - name: fit_id
        in: path
        required: true
        schema:
          type: string
          title: Fit Id
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MembershipsRequest'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Memberships'
        '202':
          description: Not done yet. Ask at `Location` until it answers 200.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobState'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedMediaType'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/fits/{fit_id}/r2:
    post:
      tags:
      - Results
      summary: Compute R2
      description: Bayesian R², from residuals as in brms, or that of leave-one-out predictions.
      operationId: compute_r2
      parameters:
      - name: fit_id
        in: path
        required: true
        schema:
          type: string
          title: Fit Id
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/R2Request'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BayesR2'
        '202':
          description: Not done yet. Ask at `Location` until it answers 200.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobState'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedMediaType'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/fits/{fit_id}/variances:
    post:
      tags:
      - Results
      summary: Compute Variances
      description: The ICC, and the shares of the variance that the predictors, each group and the residual have.
      operationId: compute_variances
      parameters:
      - name: fit_id
        in: path
        required: true
        schema:
          type: string
          title: Fit Id
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/VariancesRequest'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Variances'
        '202':
          description: Not done yet. Ask at `Location` until it answers 200.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobState'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedMediaType'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/fits/{fit_id}/conditional-effects:
    post:
      tags:
      - Results
      summary: Compute Conditional Effects
      description: Predictions along each predictor with the others held fixed, and draws of those lines.
      operationId: compute_conditional_effects
      parameters:
      - name: fit_id
        in: path
        required: true
        schema:
          type: string
          title: Fit Id
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ConditionalEffectsRequest'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ConditionalEffects'
        '202':
          description: Not done yet. Ask at `Location` until it answers 200.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobState'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedMediaType'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/fits/{fit_id}/conditional-smooths:
    post:
      tags:
      - Results
      summary: Compute Conditional Smooths
      description: What each term `s()` or `t2()` adds to its linear predictor, as a curve or a surface.
      operationId: compute_conditional_smooths
      parameters:
      - name: fit_id
        in: path
        required: true
        schema:
          type: string
          title: Fit Id
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SmoothsRequest'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ConditionalSmooths'
        '202':
          description: Not done yet. Ask at `Location` until it answers 200.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobState'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedMediaType'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/fits/{fit_id}/marginal-means:
    post:
      tags:
      - Results
      summary: Compute Marginal Means
      description: Means or slopes by condition, averaged over the other factors, and contrasts between them.
      operationId: compute_marginal_means
      parameters:
      - name: fit_id
        in: path
        required: true
        schema:
          type: string
          title: Fit Id
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MarginalMeansRequest'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/MarginalMeans'
        '202':
          description: Not done yet. Ask at `Location` until it answers 200.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobState'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedMediaType'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/fits/{fit_id}/averages:
    post:
      tags:
      - Results
      summary: Compute Averages
      description: Predictions, differences, ratios or slopes, averaged over the fitted rows or others.
      operationId: compute_averages
      parameters:
      - name: fit_id
        in: path
        required: true
        schema:
          type: string
          title: Fit Id
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AveragesRequest'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Averages'
        '202':
          description: Not done yet. Ask at `Location` until it answers 200.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobState'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedMediaType'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/fits/{fit_id}/loo:
    get:
      tags:
      - Results
      summary: Get Loo
      description: Leave-one-out cross-validation by Pareto-smoothed importance sampling.
      operationId: get_loo
      parameters:
      - name: fit_id
        in: path
        required: true
        schema:
          type: string
          title: Fit Id
      - name: pointwise
        in: query
        required: false
        schema:
          type: boolean
          description: Give each row's share too.
          default: false
          title: Pointwise
        description: Give each row's share too.
      - name: moment_match
        in: query
        required: false
        schema:
          type: boolean
          description: Improve the rows whose Pareto k is too high, by moving the draws. Nothing is sampled again.
          default: false
          title: Moment Match
        description: Improve the rows whose Pareto k is too high, by moving the draws. Nothing is sampled again.
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Loo'
        '202':
          description: Not done yet. Ask at `Location` until it answers 200.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobState'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/fits/{fit_id}/waic:
    get:
      tags:
      - Results
      summary: Get Waic
      description: The widely applicable information criterion.
      operationId: get_waic
      parameters:
      - name: fit_id
        in: path
        required: true
        schema:
          type: string
          title: Fit Id
      - name: pointwise
        in: query
        required: false
        schema:
          type: boolean
          description: Give each row's share too.
          default: false
          title: Pointwise
        description: Give each row's share too.
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Waic'
        '202':
          description: Not done yet. Ask at `Location` until it answers 200.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobState'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/comparisons:
    post:
      tags:
      - Results
      summary: Compare
      description: Rank fits of the same rows and response by how well they predict, with stacking weights.
      operationId: compare
      parameters:
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ComparisonRequest'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Comparison'
        '202':
          description: Not done yet. Ask at `Location` until it answers 200.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobState'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedMediaType'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/fits/{fit_id}/kfold:
    post:
      tags:
      - Results
      summary: Cross Validate
      description: K-fold cross-validation, of rows or of whole groups. Each fold is a job.
      operationId: cross_validate
      parameters:
      - name: fit_id
        in: path
        required: true
        schema:
          type: string
          title: Fit Id
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Folding'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Validation'
        '202':
          description: Not done yet. Ask at `Location` until it answers 200.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobState'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedMediaType'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/fits/{fit_id}/reloo:
    post:
      tags:
      - Results
      summary: Refit Loo
      description: LOO, with an exact refit for each row whose Pareto k is too high. Each refit is a job.
      operationId: refit_loo
      parameters:
      - name: fit_id
        in: path
        required: true
        schema:
          type: string
          title: Fit Id
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RefitRequest'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Validation'
        '202':
          description: Not done yet. Ask at `Location` until it answers 200.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobState'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedMediaType'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/fits/{fit_id}/indices:
    post:
      tags:
      - Evidence
      summary: Compute Indices
      description: Probability of direction, ROPE, and Bayes factors against a point and against the ROPE.
      operationId: compute_indices
      parameters:
      - name: fit_id
        in: path
        required: true
        schema:
          type: string
          title: Fit Id
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/IndicesRequest'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Indices'
        '202':
          description: Not done yet. Ask at `Location` until it answers 200.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobState'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedMediaType'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/fits/{fit_id}/marginal-likelihood:
    get:
      tags:
      - Evidence
      summary: Get Marginal Likelihood
      description: One fit's marginal likelihood, from bridge sampling. Every prior must be proper.
      operationId: get_marginal_likelihood
      parameters:
      - name: fit_id
        in: path
        required: true
        schema:
          type: string
          title: Fit Id
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/MarginalLikelihood'
        '202':
          description: Not done yet. Ask at `Location` until it answers 200.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobState'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/fits/{fit_id}/prior-bayes-factors:
    post:
      tags:
      - Evidence
      summary: Compute Prior Bayes Factors
      description: A coefficient's Bayes factor against a point, under other priors or along the scale of its prior.
      operationId: compute_prior_bayes_factors
      parameters:
      - name: fit_id
        in: path
        required: true
        schema:
          type: string
          title: Fit Id
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AcrossPriorsRequest'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AcrossPriors'
        '202':
          description: Not done yet. Ask at `Location` until it answers 200.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobState'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedMediaType'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/bayes-factors:
    post:
      tags:
      - Evidence
      summary: Compute Bayes Factors
      description: Rank fits of the same rows and response by their marginal likelihoods, from bridge sampling.
      operationId: compute_bayes_factors
      parameters:
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/FitsRequest'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BayesFactors'
        '202':
          description: Not done yet. Ask at `Location` until it answers 200.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobState'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedMediaType'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/fits/{fit_id}/checks/density:
    post:
      tags:
      - Checks
      summary: Check Density
      description: The density of the response, and of data sets replicated from the posterior or the priors.
      operationId: check_density
      parameters:
      - name: fit_id
        in: path
        required: true
        schema:
          type: string
          title: Fit Id
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/CheckRequest'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DensityCheck'
        '202':
          description: Not done yet. Ask at `Location` until it answers 200.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobState'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedMediaType'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/fits/{fit_id}/checks/statistics:
    post:
      tags:
      - Checks
      summary: Check Statistics
      description: Statistics of the response, against their distribution over replicated data sets.
      operationId: check_statistics
      parameters:
      - name: fit_id
        in: path
        required: true
        schema:
          type: string
          title: Fit Id
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/StatisticsRequest'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StatisticsCheck'
        '202':
          description: Not done yet. Ask at `Location` until it answers 200.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobState'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedMediaType'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/fits/{fit_id}/checks/bars:
    post:
      tags:
      - Checks
      summary: Check Bars
      description: How often each count or category occurs, against replicated data sets.
      operationId: check_bars
      parameters:
      - name: fit_id
        in: path
        required: true
        schema:
          type: string
          title: Fit Id
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/BarsRequest'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BarsCheck'
        '202':
          description: Not done yet. Ask at `Location` until it answers 200.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobState'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedMediaType'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/fits/{fit_id}/checks/loo-pit:
    post:
      tags:
      - Checks
      summary: Check Loo Pit
      description: Whether the predictions for left-out rows are calibrated.
      operationId: check_loo_pit
      parameters:
      - name: fit_id
        in: path
        required: true
        schema:
          type: string
          title: Fit Id
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/LooPitRequest'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/LooPit'
        '202':
          description: Not done yet. Ask at `Location` until it answers 200.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobState'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedMediaType'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/fits/{fit_id}/checks/sensitivity:
    post:
      tags:
      - Checks
      summary: Check Sensitivity
      description: How much each estimate depends on the priors and on the likelihood, by power-scaling.
      operationId: check_sensitivity
      parameters:
      - name: fit_id
        in: path
        required: true
        schema:
          type: string
          title: Fit Id
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SensitivityRequest'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Sensitivity'
        '202':
          description: Not done yet. Ask at `Location` until it answers 200.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobState'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedMediaType'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/fits/{fit_id}/simulations:
    post:
      tags:
      - Checks
      summary: Simulate
      description: Data sets simulated from the posterior or the priors, with the parameters that made each.
      operationId: simulate
      parameters:
      - name: fit_id
        in: path
        required: true
        schema:
          type: string
          title: Fit Id
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SimulationRequest'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Simulations'
        '202':
          description: Not done yet. Ask at `Location` until it answers 200.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobState'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedMediaType'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/fits/{fit_id}/simulations/export:
    post:
      tags:
      - Checks
      summary: Export Simulations
      description: The same data sets with all their columns, as one file that can be uploaded and fitted.
      operationId: export_simulations
      parameters:
      - name: fit_id
        in: path
        required: true
        schema:
          type: string
          title: Fit Id
      - name: format
        in: query
        required: false
        schema:
          enum:
          - csv
          - parquet
          type: string
          default: csv
          title: Format
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SimulationRequest'
      responses:
        '200':
          description: The file.
          content:
            text/csv:
              schema:
                type: string
                format: binary
            application/vnd.apache.parquet:
              schema:
                type: string
                format: binary
        '202':
          description: Not done yet. Ask at `Location` until it answers 200.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobState'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedMediaType'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/power-analyses:
    post:
      tags:
      - Power
      summary: Create Power Analysis
      description: Simulate a study many times, fit each data set, and count how often the hypotheses succeed.
      operationId: create_power_analysis
      parameters:
      - name: Idempotency-Key
        in: header
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 255
          - type: 'null'
          description: Any unique text. For 24 hours, a repeat gives what the first request created.
          title: Idempotency-Key
        description: Any unique text. For 24 hours, a repeat gives what the first request created.
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PowerRequest'
      responses:
        '200':
          description: The analysis has ended.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PowerAnalysis'
        '202':
          description: Not done yet. It has the results so far, as has `Location`.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PowerAnalysis'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedMediaType'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
    get:
      tags:
      - Power
      summary: List Power Analyses
      description: The project's power analyses, newest first, without their results.
      operationId: list_power_analyses
      parameters:
      - name: name
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 200
            pattern: ^[^\x00-\x1f]+$
          - type: 'null'
          description: Only analyses with this name.
          title: Name
        description: Only analyses with this name.
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 500
          minimum: 1
          description: The most items on a page.
          default: 50
          title: Limit
        description: The most items on a page.
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            pattern: ^[0-9]{1,12}\.[0-9]{1,12}-[a-z0-9_]+$
          - type: 'null'
          description: The last page's `next`.
          title: Cursor
        description: The last page's `next`.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PowerPage'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/power-analyses/{analysis_id}:
    get:
      tags:
      - Power
      summary: Get Power Analysis
      description: 'Its progress and its results so far. With `Prefer: wait`, it answers the moment that it ends.'
      operationId: get_power_analysis
      parameters:
      - name: analysis_id
        in: path
        required: true
        schema:
          type: string
          title: Analysis Id
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      responses:
        '200':
          description: The analysis has ended.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PowerAnalysis'
        '202':
          description: Not done yet. It has the results so far, as has `Location`.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PowerAnalysis'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
    delete:
      tags:
      - Power
      summary: Delete Power Analysis
      description: Stop it if it is running, and delete it.
      operationId: delete_power_analysis
      parameters:
      - name: analysis_id
        in: path
        required: true
        schema:
          type: string
          title: Analysis Id
      responses:
        '204':
          description: Successful Response
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/power-analyses/{analysis_id}/plot:
    get:
      tags:
      - Power
      summary: Plot Power Analysis
      description: Draw the power so far against the size of the study.
      operationId: plot_power_analysis
      parameters:
      - name: analysis_id
        in: path
        required: true
        schema:
          type: string
          title: Analysis Id
      - name: format
        in: query
        required: false
        schema:
          enum:
          - svg
          - png
          - json
          type: string
          description: '`json` is the Vega-Lite specification.'
          default: svg
          title: Format
        description: '`json` is the Vega-Lite specification.'
      - name: width
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            maximum: 4000
            minimum: 240
          - type: 'null'
          description: Lays it out for about so many pixels, and not for a paper.
          title: Width
        description: Lays it out for about so many pixels, and not for a paper.
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      responses:
        '200':
          description: The file.
          content:
            image/svg+xml:
              schema:
                type: string
                format: binary
            image/png:
              schema:
                type: string
                format: binary
            application/json:
              schema:
                type: object
        '202':
          description: Not done yet. Ask at `Location` until it answers 200.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobState'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/power-analyses/{analysis_id}/cancel:
    post:
      tags:
      - Power
      summary: Cancel Power Analysis
      description: Stop it, and keep the results so far. One that has ended stays as it is.
      operationId: cancel_power_analysis
      parameters:
      - name: analysis_id
        in: path
        required: true
        schema:
          type: string
          title: Analysis Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PowerAnalysis'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/fits/{fit_id}/plots:
    post:
      tags:
      - Plots and reports
      summary: Plot Fit
      description: Draw a fit's parameters, chains, effects or checks.
      operationId: plot_fit
      parameters:
      - name: fit_id
        in: path
        required: true
        schema:
          type: string
          title: Fit Id
      - name: format
        in: query
        required: false
        schema:
          enum:
          - svg
          - png
          - json
          type: string
          description: '`json` is the Vega-Lite specification.'
          default: svg
          title: Format
        description: '`json` is the Vega-Lite specification.'
      - name: width
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            maximum: 4000
            minimum: 240
          - type: 'null'
          description: Lays it out for about so many pixels, and not for a paper.
          title: Width
        description: Lays it out for about so many pixels, and not for a paper.
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              oneOf:
              - $ref: '#/components/schemas/ParameterPlot'
              - $ref: '#/components/schemas/GroupEffectsPlot'
              - $ref: '#/components/schemas/EffectsPlot'
              - $ref: '#/components/schemas/SmoothsPlot'
              - $ref: '#/components/schemas/CheckPlot'
              - $ref: '#/components/schemas/StatisticsPlot'
              - $ref: '#/components/schemas/ClassicalPlot'
              - $ref: '#/components/schemas/ParetoPlot'
              - $ref: '#/components/schemas/LooPitPlot'
              - $ref: '#/components/schemas/AveragesPlot'
              - $ref: '#/components/schemas/MeansPlot'
              - $ref: '#/components/schemas/VariancesPlot'
              - $ref: '#/components/schemas/AcrossPriorsPlot'
              discriminator:
                propertyName: plot
                mapping:
                  trace: '#/components/schemas/ParameterPlot'
                  rank: '#/components/schemas/ParameterPlot'
                  density: '#/components/schemas/ParameterPlot'
                  half_eye: '#/components/schemas/ParameterPlot'
                  intervals: '#/components/schemas/ParameterPlot'
                  pairs: '#/components/schemas/ParameterPlot'
                  group_effects: '#/components/schemas/GroupEffectsPlot'
                  conditional_effects: '#/components/schemas/EffectsPlot'
                  conditional_smooths: '#/components/schemas/SmoothsPlot'
                  check: '#/components/schemas/CheckPlot'
                  statistics_check: '#/components/schemas/StatisticsPlot'
                  classical: '#/components/schemas/ClassicalPlot'
                  pareto_k: '#/components/schemas/ParetoPlot'
                  loo_pit: '#/components/schemas/LooPitPlot'
                  averages: '#/components/schemas/AveragesPlot'
                  marginal_means: '#/components/schemas/MeansPlot'
                  variances: '#/components/schemas/VariancesPlot'
                  prior_bayes_factors: '#/components/schemas/AcrossPriorsPlot'
              title: FitPlot
              examples:
              - plot: trace
      responses:
        '200':
          description: The file.
          content:
            image/svg+xml:
              schema:
                type: string
                format: binary
            image/png:
              schema:
                type: string
                format: binary
            application/json:
              schema:
                type: object
        '202':
          description: Not done yet. Ask at `Location` until it answers 200.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobState'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedMediaType'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/comparisons/plot:
    post:
      tags:
      - Plots and reports
      summary: Plot Comparison
      description: Draw each fit's difference in elpd from the best.
      operationId: plot_comparison
      parameters:
      - name: label
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 200
            pattern: ^[^\x00-\x1f]+$
          description: What to call each fit, in order.
          default: []
          title: Label
        description: What to call each fit, in order.
      - name: format
        in: query
        required: false
        schema:
          enum:
          - svg
          - png
          - json
          type: string
          description: '`json` is the Vega-Lite specification.'
          default: svg
          title: Format
        description: '`json` is the Vega-Lite specification.'
      - name: width
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            maximum: 4000
            minimum: 240
          - type: 'null'
          description: Lays it out for about so many pixels, and not for a paper.
          title: Width
        description: Lays it out for about so many pixels, and not for a paper.
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ComparisonRequest'
      responses:
        '200':
          description: The file.
          content:
            image/svg+xml:
              schema:
                type: string
                format: binary
            image/png:
              schema:
                type: string
                format: binary
            application/json:
              schema:
                type: object
        '202':
          description: Not done yet. Ask at `Location` until it answers 200.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobState'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedMediaType'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/schedules/{schedule_id}/history/plot:
    get:
      tags:
      - Plots and reports
      summary: Plot History
      description: Draw each estimate across a schedule's runs.
      operationId: plot_history
      parameters:
      - name: schedule_id
        in: path
        required: true
        schema:
          type: string
          title: Schedule Id
      - name: name
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: Only the quantity of this name.
          title: Name
        description: Only the quantity of this name.
      - name: kind
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - parameter
            - hypothesis
            - effect
            type: string
          - type: 'null'
          title: Kind
      - name: runs
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          description: How many of the last runs.
          default: 100
          title: Runs
        description: How many of the last runs.
      - name: format
        in: query
        required: false
        schema:
          enum:
          - svg
          - png
          - json
          type: string
          description: '`json` is the Vega-Lite specification.'
          default: svg
          title: Format
        description: '`json` is the Vega-Lite specification.'
      - name: width
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            maximum: 4000
            minimum: 240
          - type: 'null'
          description: Lays it out for about so many pixels, and not for a paper.
          title: Width
        description: Lays it out for about so many pixels, and not for a paper.
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      responses:
        '200':
          description: The file.
          content:
            image/svg+xml:
              schema:
                type: string
                format: binary
            image/png:
              schema:
                type: string
                format: binary
            application/json:
              schema:
                type: object
        '202':
          description: Not done yet. Ask at `Location` until it answers 200.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobState'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/fits/{fit_id}/report:
    get:
      tags:
      - Plots and reports
      summary: Get Report
      description: 'One file that works offline: model, priors, estimates, diagnostics, plots and a paragraph to
        cite.'
      operationId: get_report
      parameters:
      - name: fit_id
        in: path
        required: true
        schema:
          type: string
          title: Fit Id
      - name: center
        in: query
        required: false
        schema:
          enum:
          - mean
          - median
          type: string
          description: The mean, with the standard deviation as its error; or the median, with the MAD.
          default: mean
          title: Center
        description: The mean, with the standard deviation as its error; or the median, with the MAD.
      - name: interval
        in: query
        required: false
        schema:
          enum:
          - equal_tailed
          - highest_density
          type: string
          default: equal_tailed
          title: Interval
      - name: probability
        in: query
        required: false
        schema:
          type: number
          exclusiveMaximum: 1
          exclusiveMinimum: 0
          description: The share of the posterior that the interval holds.
          default: 0.95
          title: Probability
        description: The share of the posterior that the interval holds.
      - name: format
        in: query
        required: false
        schema:
          enum:
          - html
          - markdown
          type: string
          default: html
          title: Format
      - name: plots
        in: query
        required: false
        schema:
          type: boolean
          description: Without them, the file is small and comes sooner.
          default: true
          title: Plots
        description: Without them, the file is small and comes sooner.
      - name: hypotheses
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
          maxItems: 500
          description: To test, such as `x > 0`.
          default: []
          title: Hypotheses
        description: To test, such as `x > 0`.
      - name: effects
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
          maxItems: 24
          description: The conditional effects to draw, such as `x:f`. The default is the model's terms.
          default: []
          title: Effects
        description: The conditional effects to draw, such as `x:f`. The default is the model's terms.
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      responses:
        '200':
          description: The file.
          content:
            text/html:
              schema:
                type: string
                format: binary
            text/markdown:
              schema:
                type: string
                format: binary
        '202':
          description: Not done yet. Ask at `Location` until it answers 200.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobState'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
    post:
      tags:
      - Plots and reports
      summary: Write Report
      description: The same report, which can also hold averages and marginal means.
      operationId: write_report
      parameters:
      - name: fit_id
        in: path
        required: true
        schema:
          type: string
          title: Fit Id
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/FullReportRequest'
      responses:
        '200':
          description: The file.
          content:
            text/html:
              schema:
                type: string
                format: binary
            text/markdown:
              schema:
                type: string
                format: binary
        '202':
          description: Not done yet. Ask at `Location` until it answers 200.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobState'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedMediaType'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/tables:
    post:
      tags:
      - Plots and reports
      summary: Write Table
      description: One or several fits side by side, as a table for a paper.
      operationId: write_table
      parameters:
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/TableRequest'
      responses:
        '200':
          description: The file.
          content:
            text/html:
              schema:
                type: string
                format: binary
            text/markdown:
              schema:
                type: string
                format: binary
            text/x-tex:
              schema:
                type: string
                format: binary
        '202':
          description: Not done yet. Ask at `Location` until it answers 200.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobState'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedMediaType'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/fits/{fit_id}/draws:
    get:
      tags:
      - Fits
      summary: Get Draws
      description: 'Every draw: as netCDF for ArviZ, or as a table with `.chain`, `.iteration` and `.draw` for R.'
      operationId: get_draws
      parameters:
      - name: fit_id
        in: path
        required: true
        schema:
          type: string
          title: Fit Id
      - name: format
        in: query
        required: false
        schema:
          enum:
          - netcdf
          - csv
          - parquet
          - binary
          type: string
          default: netcdf
          title: Format
      - name: log_likelihood
        in: query
        required: false
        schema:
          type: boolean
          description: Add each row's, for ArviZ's `loo`.
          default: false
          title: Log Likelihood
        description: Add each row's, for ArviZ's `loo`.
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      responses:
        '200':
          description: The file.
          content:
            application/x-netcdf:
              schema:
                type: string
                format: binary
            application/octet-stream:
              schema:
                type: string
                format: binary
            text/csv:
              schema:
                type: string
                format: binary
            application/vnd.apache.parquet:
              schema:
                type: string
                format: binary
        '202':
          description: Not done yet. Ask at `Location` until it answers 200.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobState'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/fits/{fit_id}/prior-draws:
    get:
      tags:
      - Fits
      summary: Get Prior Draws
      description: As many independent draws from the priors as the fit has, of each parameter whose prior is proper.
      operationId: get_prior_draws
      parameters:
      - name: fit_id
        in: path
        required: true
        schema:
          type: string
          title: Fit Id
      - name: format
        in: query
        required: false
        schema:
          enum:
          - csv
          - parquet
          - binary
          type: string
          default: csv
          title: Format
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      responses:
        '200':
          description: The file.
          content:
            application/octet-stream:
              schema:
                type: string
                format: binary
            text/csv:
              schema:
                type: string
                format: binary
            application/vnd.apache.parquet:
              schema:
                type: string
                format: binary
        '202':
          description: Not done yet. Ask at `Location` until it answers 200.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobState'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/fits/{fit_id}/smooth-bases:
    get:
      tags:
      - Fits
      summary: Get Smooth Bases
      description: For each coefficient of the smooths, the column that it multiplies on the rows of the fit.
      operationId: get_smooth_bases
      parameters:
      - name: fit_id
        in: path
        required: true
        schema:
          type: string
          title: Fit Id
      - name: format
        in: query
        required: false
        schema:
          enum:
          - csv
          - parquet
          - binary
          type: string
          default: csv
          title: Format
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      responses:
        '200':
          description: The file.
          content:
            application/octet-stream:
              schema:
                type: string
                format: binary
            text/csv:
              schema:
                type: string
                format: binary
            application/vnd.apache.parquet:
              schema:
                type: string
                format: binary
        '202':
          description: Not done yet. Ask at `Location` until it answers 200.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobState'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/fits/{fit_id}/log-likelihood:
    post:
      tags:
      - Fits
      summary: Compute Log Likelihood
      description: Each row's log likelihood under each draw, for the fitted rows or new ones.
      operationId: compute_log_likelihood
      parameters:
      - name: fit_id
        in: path
        required: true
        schema:
          type: string
          title: Fit Id
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/LogLikelihoodRequest'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/LogLikelihood'
        '202':
          description: Not done yet. Ask at `Location` until it answers 200.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobState'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedMediaType'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/batches:
    post:
      tags:
      - Fits
      summary: Create Batch
      description: Submit many fits. They share the workers with later fits, and with other projects.
      operationId: create_batch
      parameters:
      - name: Idempotency-Key
        in: header
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 255
          - type: 'null'
          description: Any unique text. For 24 hours, a repeat gives what the first request created.
          title: Idempotency-Key
        description: Any unique text. For 24 hours, a repeat gives what the first request created.
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/BatchRequest'
      responses:
        '200':
          description: Every fit has ended.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Batch'
        '202':
          description: Accepted, and not done yet. Follow it at `Location`.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Batch'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedMediaType'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/batches/{batch_id}:
    get:
      tags:
      - Fits
      summary: Get Batch
      description: 'The status of each fit. With `Prefer: wait`, it answers when the last one ends.'
      operationId: get_batch
      parameters:
      - name: batch_id
        in: path
        required: true
        schema:
          type: string
          title: Batch Id
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Batch'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/batches/{batch_id}/cancel:
    post:
      tags:
      - Fits
      summary: Cancel Batch
      description: Stop those of a batch's fits that have not ended.
      operationId: cancel_batch
      parameters:
      - name: batch_id
        in: path
        required: true
        schema:
          type: string
          title: Batch Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Batch'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/schedules:
    post:
      tags:
      - Schedules
      summary: Create Schedule
      description: Save an analysis. It runs at once, and again at the times of `cron` or on each new version.
      operationId: create_schedule
      parameters:
      - name: Idempotency-Key
        in: header
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 255
          - type: 'null'
          description: Any unique text. For 24 hours, a repeat gives what the first request created.
          title: Idempotency-Key
        description: Any unique text. For 24 hours, a repeat gives what the first request created.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ScheduleRequest'
      responses:
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Schedule'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedMediaType'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
    get:
      tags:
      - Schedules
      summary: List Schedules
      description: The project's schedules.
      operationId: list_schedules
      parameters:
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 500
          minimum: 1
          description: The most items on a page.
          default: 50
          title: Limit
        description: The most items on a page.
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            pattern: ^[0-9]{1,12}\.[0-9]{1,12}-[a-z0-9_]+$
          - type: 'null'
          description: The last page's `next`.
          title: Cursor
        description: The last page's `next`.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SchedulePage'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/schedules/{schedule_id}:
    get:
      tags:
      - Schedules
      summary: Get Schedule
      description: A schedule, with its last run.
      operationId: get_schedule
      parameters:
      - name: schedule_id
        in: path
        required: true
        schema:
          type: string
          title: Schedule Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Schedule'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
    delete:
      tags:
      - Schedules
      summary: Delete Schedule
      description: Delete a schedule and its history. Its fits stay.
      operationId: delete_schedule
      parameters:
      - name: schedule_id
        in: path
        required: true
        schema:
          type: string
          title: Schedule Id
      responses:
        '204':
          description: Successful Response
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/schedules/{schedule_id}/pause:
    post:
      tags:
      - Schedules
      summary: Pause Schedule
      description: Stop the clock and new versions from adding runs. Runs that are under way go on.
      operationId: pause_schedule
      parameters:
      - name: schedule_id
        in: path
        required: true
        schema:
          type: string
          title: Schedule Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Schedule'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/schedules/{schedule_id}/resume:
    post:
      tags:
      - Schedules
      summary: Resume Schedule
      description: Undo a pause. If the schedule follows new versions, it analyses the latest.
      operationId: resume_schedule
      parameters:
      - name: schedule_id
        in: path
        required: true
        schema:
          type: string
          title: Schedule Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Schedule'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/schedules/{schedule_id}/runs:
    post:
      tags:
      - Schedules
      summary: Start Run
      description: Run a schedule now, on the latest version of its data.
      operationId: start_run
      parameters:
      - name: schedule_id
        in: path
        required: true
        schema:
          type: string
          title: Schedule Id
      - name: Idempotency-Key
        in: header
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 255
          - type: 'null'
          description: Any unique text. For 24 hours, a repeat gives what the first request created.
          title: Idempotency-Key
        description: Any unique text. For 24 hours, a repeat gives what the first request created.
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Run'
        '202':
          description: It has not ended yet.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Run'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
    get:
      tags:
      - Schedules
      summary: List Runs
      description: A schedule's runs.
      operationId: list_runs
      parameters:
      - name: schedule_id
        in: path
        required: true
        schema:
          type: string
          title: Schedule Id
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 500
          minimum: 1
          description: The most items on a page.
          default: 50
          title: Limit
        description: The most items on a page.
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            pattern: ^[0-9]{1,12}\.[0-9]{1,12}-[a-z0-9_]+$
          - type: 'null'
          description: The last page's `next`.
          title: Cursor
        description: The last page's `next`.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RunPage'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/schedules/{schedule_id}/runs/{number}:
    get:
      tags:
      - Schedules
      summary: Get Run
      description: 'One run. `Prefer: wait` holds the request until it ends.'
      operationId: get_run
      parameters:
      - name: schedule_id
        in: path
        required: true
        schema:
          type: string
          title: Schedule Id
      - name: number
        in: path
        required: true
        schema:
          type: integer
          minimum: 1
          exclusiveMaximum: 2147483648
          title: Number
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Run'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/schedules/{schedule_id}/history:
    get:
      tags:
      - Schedules
      summary: Get History
      description: Each estimate across runs, oldest first. A run on unchanged data adds no rows.
      operationId: get_history
      parameters:
      - name: schedule_id
        in: path
        required: true
        schema:
          type: string
          title: Schedule Id
      - name: name
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: Only the quantity of this name.
          title: Name
        description: Only the quantity of this name.
      - name: kind
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - parameter
            - hypothesis
            - effect
            type: string
          - type: 'null'
          title: Kind
      - name: runs
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          description: How many of the last runs.
          default: 100
          title: Runs
        description: How many of the last runs.
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/History'
        '202':
          description: Not done yet. Ask at `Location` until it answers 200.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobState'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/jobs:
    get:
      tags:
      - Jobs
      summary: List Jobs
      description: The project's fits and other jobs, newest first. A job's refits are not listed apart from it.
      operationId: list_jobs
      parameters:
      - name: status
        in: query
        required: false
        schema:
          anyOf:
          - $ref: '#/components/schemas/JobStatus'
          - type: 'null'
          title: Status
      - name: kind
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 200
            pattern: ^[^\x00-\x1f]+$
          - type: 'null'
          description: Only jobs of this kind, such as `fit` or `kfold`.
          title: Kind
        description: Only jobs of this kind, such as `fit` or `kfold`.
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 500
          minimum: 1
          description: The most items on a page.
          default: 50
          title: Limit
        description: The most items on a page.
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            pattern: ^[0-9]{1,12}\.[0-9]{1,12}-[a-z0-9_]+$
          - type: 'null'
          description: The last page's `next`.
          title: Cursor
        description: The last page's `next`.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobPage'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/jobs/{job_id}:
    get:
      tags:
      - Jobs
      summary: Get Job
      description: The state of a request that answered 202.
      operationId: get_job
      parameters:
      - name: job_id
        in: path
        required: true
        schema:
          type: string
          title: Job Id
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobState'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/jobs/{job_id}/result:
    get:
      tags:
      - Jobs
      summary: Get Job Result
      description: The body that the request which started the job would have had, which may be a file.
      operationId: get_job_result
      parameters:
      - name: job_id
        in: path
        required: true
        schema:
          type: string
          title: Job Id
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                type: object
                additionalProperties: true
                title: Response Get Job Result
        '202':
          description: Not done yet. Ask at `Location` until it answers 200.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobState'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/jobs/{job_id}/cancel:
    post:
      tags:
      - Jobs
      summary: Cancel Job
      description: Stop a job. One that has ended stays as it is. A read-only key can stop those that it started.
      operationId: cancel_job
      parameters:
      - name: job_id
        in: path
        required: true
        schema:
          type: string
          title: Job Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobState'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/jobs/{job_id}/events:
    get:
      tags:
      - Jobs
      summary: Stream Job Events
      description: Server-sent events of a job's progress, until it ends.
      operationId: stream_job_events
      parameters:
      - name: job_id
        in: path
        required: true
        schema:
          type: string
          title: Job Id
      - name: Prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the request until the work is done, for up to 60 s.'
          examples:
          - wait=60
          title: Prefer
        description: '`wait=N` holds the request until the work is done, for up to 60 s.'
      responses:
        '200':
          description: '`progress` events, then one `succeeded`, `failed` or `cancelled`. The data of each is a
            JobState.'
          content:
            text/event-stream:
              schema:
                type: object
                properties:
                  event:
                    type: string
                    enum:
                    - progress
                    - succeeded
                    - failed
                    - cancelled
                  data:
                    type: string
                    contentMediaType: application/json
                    contentSchema:
                      $ref: '#/components/schemas/JobState'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/webhooks:
    post:
      tags:
      - Webhooks
      summary: Create Webhook
      description: Have the project's events posted to a URL, signed, and tried again for a day if it fails.
      operationId: create_webhook
      parameters:
      - name: Idempotency-Key
        in: header
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 255
          - type: 'null'
          description: Any unique text. For 24 hours, a repeat gives what the first request created.
          title: Idempotency-Key
        description: Any unique text. For 24 hours, a repeat gives what the first request created.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/WebhookRequest'
      responses:
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/NewWebhook'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedMediaType'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
    get:
      tags:
      - Webhooks
      summary: List Webhooks
      description: The project's webhooks, without their secrets.
      operationId: list_webhooks
      parameters:
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 500
          minimum: 1
          description: The most items on a page.
          default: 50
          title: Limit
        description: The most items on a page.
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            pattern: ^[0-9]{1,12}\.[0-9]{1,12}-[a-z0-9_]+$
          - type: 'null'
          description: The last page's `next`.
          title: Cursor
        description: The last page's `next`.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WebhookPage'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/webhooks/{webhook_id}:
    delete:
      tags:
      - Webhooks
      summary: Delete Webhook
      description: Delete a webhook, and what is still to be sent to it.
      operationId: delete_webhook
      parameters:
      - name: webhook_id
        in: path
        required: true
        schema:
          type: string
          title: Webhook Id
      responses:
        '204':
          description: Successful Response
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/webhooks/{webhook_id}/deliveries:
    get:
      tags:
      - Webhooks
      summary: List Deliveries
      description: What was sent to a webhook in the last 30 days, and how it went.
      operationId: list_deliveries
      parameters:
      - name: webhook_id
        in: path
        required: true
        schema:
          type: string
          title: Webhook Id
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 500
          minimum: 1
          description: The most items on a page.
          default: 50
          title: Limit
        description: The most items on a page.
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            pattern: ^[0-9]{1,12}\.[0-9]{1,12}-[a-z0-9_]+$
          - type: 'null'
          description: The last page's `next`.
          title: Cursor
        description: The last page's `next`.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DeliveryPage'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /v1/key:
    get:
      tags:
      - Operation
      summary: Get Key
      description: The project that your key opens, and what it may do there.
      operationId: get_key
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Key'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/Busy'
        '500':
          $ref: '#/components/responses/Failed'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
      security:
      - key: []
  /health/live:
    get:
      tags:
      - Operation
      summary: Get Liveness
      description: 200 while the process answers at all.
      operationId: get_liveness
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
        '503':
          $ref: '#/components/responses/Unavailable'
  /health/ready:
    get:
      tags:
      - Operation
      summary: Get Readiness
      description: '200 once a fit can be accepted: the database, Redis and the object store all answer.'
      operationId: get_readiness
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
        '503':
          $ref: '#/components/responses/Unavailable'
components:
  schemas:
    AcrossPriors:
      properties:
        converged:
          type: boolean
          title: Converged
          description: False if the sampler's diagnostics found a problem. The result is then not to be relied on.
        warnings:
          items:
            type: string
          type: array
          title: Warnings
          description: What to know before using the result.
        parameter:
          type: string
          title: Parameter
        'null':
          type: number
          title: 'Null'
        lb:
          anyOf:
          - type: number
          - type: 'null'
          title: Lb
        ub:
          anyOf:
          - type: number
          - type: 'null'
          title: Ub
        results:
          items:
            $ref: '#/components/schemas/PriorEvidence'
          type: array
          title: Results
      additionalProperties: false
      type: object
      required:
      - converged
      - warnings
      - parameter
      - 'null'
      - lb
      - ub
      - results
      title: AcrossPriors
    AcrossPriorsPlot:
      properties:
        parameter:
          type: string
          title: Parameter
          description: One coefficient. The priors of all else stay the fit's.
          examples:
          - x
        priors:
          items:
            type: string
          type: array
          maxItems: 50
          title: Priors
          description: The default is the fit's own over a range of scales, or else a normal one around the null.
          default: []
          examples:
          - - normal(0, 1)
            - cauchy(0, 0.7)
        scales:
          items:
            type: number
            maximum: 1.0e+100
            minimum: 1.0e-100
          type: array
          maxItems: 200
          title: Scales
          description: Each prior is taken with each of these in place of its own scale, which makes a curve.
          default: []
        'null':
          type: number
          title: 'Null'
          default: 0
        lb:
          anyOf:
          - type: number
          - type: 'null'
          title: Lb
          description: A lower bound on the priors, which with 0 makes the test one-sided. The fit's own bounds
            hold too.
        ub:
          anyOf:
          - type: number
          - type: 'null'
          title: Ub
        plot:
          type: string
          const: prior_bayes_factors
          title: Plot
      additionalProperties: false
      type: object
      required:
      - parameter
      - plot
      title: AcrossPriorsPlot
      description: A coefficient's Bayes factor against the null, along the scale of its prior.
    AcrossPriorsRequest:
      properties:
        parameter:
          type: string
          title: Parameter
          description: One coefficient. The priors of all else stay the fit's.
          examples:
          - x
        priors:
          items:
            type: string
          type: array
          maxItems: 50
          title: Priors
          description: The default is the fit's own over a range of scales, or else a normal one around the null.
          default: []
          examples:
          - - normal(0, 1)
            - cauchy(0, 0.7)
        scales:
          items:
            type: number
            maximum: 1.0e+100
            minimum: 1.0e-100
          type: array
          maxItems: 200
          title: Scales
          description: Each prior is taken with each of these in place of its own scale, which makes a curve.
          default: []
        'null':
          type: number
          title: 'Null'
          default: 0
        lb:
          anyOf:
          - type: number
          - type: 'null'
          title: Lb
          description: A lower bound on the priors, which with 0 makes the test one-sided. The fit's own bounds
            hold too.
        ub:
          anyOf:
          - type: number
          - type: 'null'
          title: Ub
      additionalProperties: false
      type: object
      required:
      - parameter
      title: AcrossPriorsRequest
    Attempt:
      properties:
        tuning:
          $ref: '#/components/schemas/Tuning'
        diagnostics:
          $ref: '#/components/schemas/Diagnostics'
        seconds:
          type: number
          title: Seconds
          description: From the start of the chains until their draws were read.
        engine:
          type: string
          enum:
          - interpreter
          - cmdstan
          title: Engine
          default: cmdstan
        fallback:
          anyOf:
          - type: string
          - type: 'null'
          title: Fallback
          description: Why CmdStan ran in place of the interpreter.
      additionalProperties: false
      type: object
      required:
      - tuning
      - diagnostics
      - seconds
      title: Attempt
      description: One run of the chains. A fit's draws are those of its last.
    Average:
      properties:
        label:
          type: string
          title: Label
        values:
          additionalProperties:
            anyOf:
            - type: string
            - type: boolean
            - type: integer
              exclusiveMaximum: 9.223372036854776e+18
              minimum: -9.223372036854776e+18
            - type: number
            - type: 'null'
          type: object
          title: Values
          description: Of the columns that set the rows apart.
        response:
          type: string
          title: Response
        category:
          anyOf:
          - type: string
          - type: 'null'
          title: Category
        estimate:
          anyOf:
          - type: number
          - type: 'null'
          title: Estimate
        est_error:
          anyOf:
          - type: number
          - type: 'null'
          title: Est Error
        lower:
          anyOf:
          - type: number
          - type: 'null'
          title: Lower
        upper:
          anyOf:
          - type: number
          - type: 'null'
          title: Upper
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
          description: Why a number is null.
        prob_positive:
          anyOf:
          - type: number
          - type: 'null'
          title: Prob Positive
          description: The probability that it is above 0, or for a ratio above 1.
        draws:
          anyOf:
          - items:
              anyOf:
              - type: number
              - type: 'null'
            type: array
          - type: 'null'
          title: Draws
        term:
          anyOf:
          - type: string
          - type: 'null'
          title: Term
          description: The column that is compared, or whose slope it is.
        contrast:
          anyOf:
          - type: string
          - type: 'null'
          title: Contrast
          description: Such as `b - a`, `b / a`, `+1` or `slope`.
        rows:
          type: integer
          title: Rows
          description: How many it is over, without those of no weight.
      additionalProperties: false
      type: object
      required:
      - label
      - values
      - response
      - category
      - estimate
      - est_error
      - lower
      - upper
      - prob_positive
      - term
      - contrast
      - rows
      title: Average
    Averages:
      properties:
        converged:
          type: boolean
          title: Converged
          description: False if the sampler's diagnostics found a problem. The result is then not to be relied on.
        warnings:
          items:
            type: string
          type: array
          title: Warnings
          description: What to know before using the result.
        center:
          type: string
          enum:
          - mean
          - median
          title: Center
          description: What `estimate` is. `est_error` is the standard deviation for a mean, and the MAD for a median.
        interval:
          type: string
          enum:
          - equal_tailed
          - highest_density
          title: Interval
        probability:
          type: number
          title: Probability
          description: The share of the posterior between `lower` and `upper`.
        kind:
          type: string
          enum:
          - expected
          - linear
          title: Kind
        dpar:
          anyOf:
          - type: string
          - type: 'null'
          title: Dpar
        comparison:
          anyOf:
          - type: string
            enum:
            - difference
            - ratio
            - odds_ratio
          - type: 'null'
          title: Comparison
        weights:
          anyOf:
          - type: string
          - type: 'null'
          title: Weights
          description: The column, or `weights()` for the model's own.
        integrated:
          items:
            type: string
          type: array
          title: Integrated
          description: The groups that were integrated over.
        results:
          items:
            $ref: '#/components/schemas/Average'
          type: array
          title: Results
        hypotheses:
          items:
            $ref: '#/components/schemas/Hypothesis'
          type: array
          title: Hypotheses
      additionalProperties: false
      type: object
      required:
      - converged
      - warnings
      - center
      - interval
      - probability
      - kind
      - dpar
      - comparison
      - weights
      - integrated
      - results
      - hypotheses
      title: Averages
    AveragesPlot:
      properties:
        center:
          type: string
          enum:
          - mean
          - median
          title: Center
          default: median
        interval:
          type: string
          enum:
          - equal_tailed
          - highest_density
          title: Interval
          default: equal_tailed
        probability:
          type: number
          exclusiveMaximum: 1.0
          exclusiveMinimum: 0.0
          title: Probability
          description: The share of the posterior that the interval holds.
          default: 0.95
        groups:
          anyOf:
          - type: boolean
          - type: string
          - items:
              type: string
            type: array
          title: Groups
          description: 'The group terms to use: all, none, those of a formula such as `(1 | g)`, or those of these
            groups.'
          default: true
        new_levels:
          anyOf:
          - type: string
            enum:
            - uncertainty
            - gaussian
            - old_levels
          - type: 'null'
          title: New Levels
          description: 'Allows levels of a group that are new or null. Their effects are those of a fitted level
            chosen anew

            for each draw (`uncertainty`) or once (`old_levels`), or come from the groups'' distribution

            (`gaussian`).'
        response:
          anyOf:
          - type: string
          - type: 'null'
          title: Response
          description: One of several responses. The default is all.
        draws:
          anyOf:
          - type: integer
            minimum: 2.0
          - type: 'null'
          title: Draws
          description: Use at most this many draws, evenly spaced. The default is all.
        seed:
          type: integer
          maximum: 4294967295.0
          minimum: 0.0
          title: Seed
          description: For simulated responses and new levels.
          default: 0
        integrate:
          anyOf:
          - type: boolean
          - items:
              type: string
            type: array
          title: Integrate
          description: 'Average over the whole population of new groups: for every group term, or for those of these
            groups.

            `groups` says what becomes of the others.'
          default: false
        dpar:
          anyOf:
          - type: string
          - type: 'null'
          title: Dpar
          description: A distributional parameter such as `sigma`, in place of the response.
        hypotheses:
          items:
            type: string
          type: array
          maxItems: 500
          title: Hypotheses
          description: 'About the means or averages: `b1` is the first row, `b2` the second, and so on.'
          default: []
          examples:
          - - b2 > b1
        alpha:
          type: number
          exclusiveMaximum: 0.5
          minimum: 1.0e-09
          title: Alpha
          description: Of the hypotheses. Their intervals hold 1 − alpha, and for one-sided tests 1 − 2 alpha.
          default: 0.05
        include_draws:
          type: boolean
          title: Include Draws
          description: Give each result's draws beside its summary.
          default: false
        rows:
          anyOf:
          - items:
              additionalProperties:
                anyOf:
                - type: string
                - type: boolean
                - type: integer
                  exclusiveMaximum: 9.223372036854776e+18
                  minimum: -9.223372036854776e+18
                - type: number
                - type: 'null'
              type: object
            type: array
            maxItems: 100000
            minItems: 1
          - type: 'null'
          title: Rows
        dataset:
          anyOf:
          - type: string
          - type: 'null'
          title: Dataset
          description: 'The id or name of a data set. All its rows are used: the model''s filter does not apply.'
        version:
          anyOf:
          - type: integer
            maximum: 2147483647.0
            minimum: 1.0
          - type: 'null'
          title: Version
          description: Of `dataset`. The default is the latest.
        by:
          items:
            type: string
          type: array
          title: By
          description: Columns of the rows, which need not be in the model. Each combination gets an average of
            its own.
          default: []
        weights:
          anyOf:
          - type: string
          - type: boolean
            const: false
          - type: 'null'
          title: Weights
          description: 'A column of the rows. By default the fit''s own rows count as often as the model''s `weights()`
            say.

            With false, all count alike.'
        at:
          additionalProperties:
            anyOf:
            - type: string
            - type: boolean
            - type: integer
              exclusiveMaximum: 9.223372036854776e+18
              minimum: -9.223372036854776e+18
            - type: number
            - items:
                anyOf:
                - type: string
                - type: boolean
                - type: integer
                  exclusiveMaximum: 9.223372036854776e+18
                  minimum: -9.223372036854776e+18
                - type: number
              type: array
              maxItems: 100000
              minItems: 1
          type: object
          title: At
          description: Values by column, to be crossed. Each combination gets an average, as if every row had it.
          default: {}
        compare:
          additionalProperties:
            anyOf:
            - prefixItems:
              - anyOf:
                - type: string
                - type: boolean
                - type: integer
                  exclusiveMaximum: 9.223372036854776e+18
                  minimum: -9.223372036854776e+18
                - type: number
              - anyOf:
                - type: string
                - type: boolean
                - type: integer
                  exclusiveMaximum: 9.223372036854776e+18
                  minimum: -9.223372036854776e+18
                - type: number
              type: array
              maxItems: 2
              minItems: 2
            - type: string
              enum:
              - reference
              - consecutive
              - pairwise
              - sd
            - type: number
            - type: 'null'
          type: object
          title: Compare
          description: 'For each column, the change whose effect to give: `[from, to]`; `reference`, `consecutive`
            or

            `pairwise` among levels; a number to add to each row''s own; or `sd`, from half an SD below the mean
            to

            half above. Null compares levels with the first, 1 with 0 in a column of just those, and else adds 1.'
          default: {}
        comparison:
          type: string
          enum:
          - difference
          - ratio
          - odds_ratio
          title: Comparison
          description: Of the two averages.
          default: difference
        slope:
          anyOf:
          - type: string
          - type: 'null'
          title: Slope
          description: A numeric column, whose average slope to give.
        kind:
          type: string
          enum:
          - expected
          - linear
          title: Kind
          description: The mean of the response, or the linear predictor.
          default: expected
        plot:
          type: string
          const: averages
          title: Plot
      additionalProperties: false
      type: object
      required:
      - plot
      title: AveragesPlot
      description: Predictions, comparisons or slopes that are averaged over rows.
    AveragesRequest:
      properties:
        center:
          type: string
          enum:
          - mean
          - median
          title: Center
          default: median
        interval:
          type: string
          enum:
          - equal_tailed
          - highest_density
          title: Interval
          default: equal_tailed
        probability:
          type: number
          exclusiveMaximum: 1.0
          exclusiveMinimum: 0.0
          title: Probability
          description: The share of the posterior that the interval holds.
          default: 0.95
        groups:
          anyOf:
          - type: boolean
          - type: string
          - items:
              type: string
            type: array
          title: Groups
          description: 'The group terms to use: all, none, those of a formula such as `(1 | g)`, or those of these
            groups.'
          default: true
        new_levels:
          anyOf:
          - type: string
            enum:
            - uncertainty
            - gaussian
            - old_levels
          - type: 'null'
          title: New Levels
          description: 'Allows levels of a group that are new or null. Their effects are those of a fitted level
            chosen anew

            for each draw (`uncertainty`) or once (`old_levels`), or come from the groups'' distribution

            (`gaussian`).'
        response:
          anyOf:
          - type: string
          - type: 'null'
          title: Response
          description: One of several responses. The default is all.
        draws:
          anyOf:
          - type: integer
            minimum: 2.0
          - type: 'null'
          title: Draws
          description: Use at most this many draws, evenly spaced. The default is all.
        seed:
          type: integer
          maximum: 4294967295.0
          minimum: 0.0
          title: Seed
          description: For simulated responses and new levels.
          default: 0
        integrate:
          anyOf:
          - type: boolean
          - items:
              type: string
            type: array
          title: Integrate
          description: 'Average over the whole population of new groups: for every group term, or for those of these
            groups.

            `groups` says what becomes of the others.'
          default: false
        dpar:
          anyOf:
          - type: string
          - type: 'null'
          title: Dpar
          description: A distributional parameter such as `sigma`, in place of the response.
        hypotheses:
          items:
            type: string
          type: array
          maxItems: 500
          title: Hypotheses
          description: 'About the means or averages: `b1` is the first row, `b2` the second, and so on.'
          default: []
          examples:
          - - b2 > b1
        alpha:
          type: number
          exclusiveMaximum: 0.5
          minimum: 1.0e-09
          title: Alpha
          description: Of the hypotheses. Their intervals hold 1 − alpha, and for one-sided tests 1 − 2 alpha.
          default: 0.05
        include_draws:
          type: boolean
          title: Include Draws
          description: Give each result's draws beside its summary.
          default: false
        rows:
          anyOf:
          - items:
              additionalProperties:
                anyOf:
                - type: string
                - type: boolean
                - type: integer
                  exclusiveMaximum: 9.223372036854776e+18
                  minimum: -9.223372036854776e+18
                - type: number
                - type: 'null'
              type: object
            type: array
            maxItems: 100000
            minItems: 1
          - type: 'null'
          title: Rows
        dataset:
          anyOf:
          - type: string
          - type: 'null'
          title: Dataset
          description: 'The id or name of a data set. All its rows are used: the model''s filter does not apply.'
        version:
          anyOf:
          - type: integer
            maximum: 2147483647.0
            minimum: 1.0
          - type: 'null'
          title: Version
          description: Of `dataset`. The default is the latest.
        by:
          items:
            type: string
          type: array
          title: By
          description: Columns of the rows, which need not be in the model. Each combination gets an average of
            its own.
          default: []
        weights:
          anyOf:
          - type: string
          - type: boolean
            const: false
          - type: 'null'
          title: Weights
          description: 'A column of the rows. By default the fit''s own rows count as often as the model''s `weights()`
            say.

            With false, all count alike.'
        at:
          additionalProperties:
            anyOf:
            - type: string
            - type: boolean
            - type: integer
              exclusiveMaximum: 9.223372036854776e+18
              minimum: -9.223372036854776e+18
            - type: number
            - items:
                anyOf:
                - type: string
                - type: boolean
                - type: integer
                  exclusiveMaximum: 9.223372036854776e+18
                  minimum: -9.223372036854776e+18
                - type: number
              type: array
              maxItems: 100000
              minItems: 1
          type: object
          title: At
          description: Values by column, to be crossed. Each combination gets an average, as if every row had it.
          default: {}
        compare:
          additionalProperties:
            anyOf:
            - prefixItems:
              - anyOf:
                - type: string
                - type: boolean
                - type: integer
                  exclusiveMaximum: 9.223372036854776e+18
                  minimum: -9.223372036854776e+18
                - type: number
              - anyOf:
                - type: string
                - type: boolean
                - type: integer
                  exclusiveMaximum: 9.223372036854776e+18
                  minimum: -9.223372036854776e+18
                - type: number
              type: array
              maxItems: 2
              minItems: 2
            - type: string
              enum:
              - reference
              - consecutive
              - pairwise
              - sd
            - type: number
            - type: 'null'
          type: object
          title: Compare
          description: 'For each column, the change whose effect to give: `[from, to]`; `reference`, `consecutive`
            or

            `pairwise` among levels; a number to add to each row''s own; or `sd`, from half an SD below the mean
            to

            half above. Null compares levels with the first, 1 with 0 in a column of just those, and else adds 1.'
          default: {}
        comparison:
          type: string
          enum:
          - difference
          - ratio
          - odds_ratio
          title: Comparison
          description: Of the two averages.
          default: difference
        slope:
          anyOf:
          - type: string
          - type: 'null'
          title: Slope
          description: A numeric column, whose average slope to give.
        kind:
          type: string
          enum:
          - expected
          - linear
          title: Kind
          description: The mean of the response, or the linear predictor.
          default: expected
      additionalProperties: false
      type: object
      title: AveragesRequest
      description: With neither `rows` nor `dataset`, the rows are those of the fit.
    Bar:
      properties:
        group:
          anyOf:
          - type: string
          - type: 'null'
          title: Group
        value:
          type: string
          title: Value
          description: A category, a count, or a range of counts such as `10-14` or `40+`.
        estimate:
          anyOf:
          - type: number
          - type: 'null'
          title: Estimate
        est_error:
          anyOf:
          - type: number
          - type: 'null'
          title: Est Error
        lower:
          anyOf:
          - type: number
          - type: 'null'
          title: Lower
        upper:
          anyOf:
          - type: number
          - type: 'null'
          title: Upper
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
          description: Why a number is null.
        observed:
          anyOf:
          - type: integer
          - type: number
          title: Observed
          description: With weights, their sum. Of a response in columns, the column's total.
      additionalProperties: false
      type: object
      required:
      - group
      - value
      - estimate
      - est_error
      - lower
      - upper
      - observed
      title: Bar
      description: The estimate is of the number of such observations in the replicated data sets.
    BarsCheck:
      properties:
        converged:
          type: boolean
          title: Converged
          description: False if the sampler's diagnostics found a problem. The result is then not to be relied on.
        warnings:
          items:
            type: string
          type: array
          title: Warnings
          description: What to know before using the result.
        center:
          type: string
          enum:
          - mean
          - median
          title: Center
          description: What `estimate` is. `est_error` is the standard deviation for a mean, and the MAD for a median.
        interval:
          type: string
          enum:
          - equal_tailed
          - highest_density
          title: Interval
        probability:
          type: number
          title: Probability
          description: The share of the posterior between `lower` and `upper`.
        response:
          type: string
          title: Response
        source:
          type: string
          enum:
          - posterior
          - prior
          title: Source
        group:
          anyOf:
          - type: string
          - type: 'null'
          title: Group
        draws:
          type: integer
          title: Draws
        seed:
          type: integer
          title: Seed
        transform:
          anyOf:
          - type: string
          - type: 'null'
          title: Transform
        results:
          items:
            $ref: '#/components/schemas/Bar'
          type: array
          title: Results
      additionalProperties: false
      type: object
      required:
      - converged
      - warnings
      - center
      - interval
      - probability
      - response
      - source
      - group
      - draws
      - seed
      - results
      title: BarsCheck
    BarsRequest:
      properties:
        center:
          type: string
          enum:
          - mean
          - median
          title: Center
          description: The mean, with the standard deviation as its error; or the median, with the MAD.
          default: mean
        interval:
          type: string
          enum:
          - equal_tailed
          - highest_density
          title: Interval
          default: equal_tailed
        probability:
          type: number
          exclusiveMaximum: 1.0
          exclusiveMinimum: 0.0
          title: Probability
          description: The share of the posterior that the interval holds.
          default: 0.95
        source:
          type: string
          enum:
          - posterior
          - prior
          title: Source
          description: Where the parameters of the replicated data come from.
          default: posterior
        group:
          anyOf:
          - type: string
          - type: 'null'
          title: Group
          description: A column of the data. The check is made within each of its values.
        response:
          anyOf:
          - type: string
          - type: 'null'
          title: Response
          description: One of several responses. The default is the first.
        draws:
          anyOf:
          - type: integer
            maximum: 20000.0
            minimum: 2.0
          - type: 'null'
          title: Draws
          description: The number of replicated data sets. The default is 1,000, and for densities 50, or 20 by
            group.
        seed:
          type: integer
          maximum: 4294967295.0
          minimum: 0.0
          title: Seed
          default: 0
        transform:
          anyOf:
          - type: string
            maxLength: 500
            minLength: 1
          - type: 'null'
          title: Transform
          description: 'The scale of a density or of statistics: a function such as `log`, or an expression of `y`.'
          examples:
          - log
      additionalProperties: false
      type: object
      title: BarsRequest
    Batch:
      properties:
        id:
          type: string
          title: Id
        created_at:
          type: string
          format: date-time
          title: Created At
        finished:
          type: boolean
          title: Finished
          description: Whether every fit has ended, in whatever way.
        fits:
          items:
            $ref: '#/components/schemas/BatchMember'
          type: array
          title: Fits
          description: In the order of the request, without any that have been deleted.
      additionalProperties: false
      type: object
      required:
      - id
      - created_at
      - finished
      - fits
      title: Batch
    BatchMember:
      properties:
        id:
          type: string
          title: Id
        name:
          anyOf:
          - type: string
          - type: 'null'
          title: Name
        status:
          $ref: '#/components/schemas/JobStatus'
        converged:
          anyOf:
          - type: boolean
          - type: 'null'
          title: Converged
      additionalProperties: false
      type: object
      required:
      - id
      - name
      - status
      - converged
      title: BatchMember
    BatchRequest:
      properties:
        fits:
          items:
            $ref: '#/components/schemas/FitRequest'
          type: array
          maxItems: 1000
          minItems: 1
          title: Fits
          description: All are accepted, or none.
          examples:
          - - dataset: stroop
              model:
                family: lognormal
                formula: rt ~ condition + (condition | subject)
      additionalProperties: false
      type: object
      required:
      - fits
      title: BatchRequest
    BayesFactors:
      properties:
        converged:
          type: boolean
          title: Converged
          description: False if the sampler's diagnostics found a problem. The result is then not to be relied on.
        warnings:
          items:
            type: string
          type: array
          title: Warnings
          description: What to know before using the result.
        results:
          items:
            $ref: '#/components/schemas/FitEvidence'
          type: array
          title: Results
          description: Best first.
      additionalProperties: false
      type: object
      required:
      - converged
      - warnings
      - results
      title: BayesFactors
    BayesR2:
      properties:
        converged:
          type: boolean
          title: Converged
          description: False if the sampler's diagnostics found a problem. The result is then not to be relied on.
        warnings:
          items:
            type: string
          type: array
          title: Warnings
          description: What to know before using the result.
        center:
          type: string
          enum:
          - mean
          - median
          title: Center
          description: What `estimate` is. `est_error` is the standard deviation for a mean, and the MAD for a median.
        interval:
          type: string
          enum:
          - equal_tailed
          - highest_density
          title: Interval
        probability:
          type: number
          title: Probability
          description: The share of the posterior between `lower` and `upper`.
        loo:
          type: boolean
          title: Loo
          default: false
        results:
          items:
            $ref: '#/components/schemas/R2'
          type: array
          title: Results
          description: One for each response.
      additionalProperties: false
      type: object
      required:
      - converged
      - warnings
      - center
      - interval
      - probability
      - results
      title: BayesR2
    ChainProgress:
      properties:
        chain:
          type: integer
          title: Chain
          description: Counted from 1.
        iteration:
          type: integer
          title: Iteration
        iterations:
          type: integer
          title: Iterations
          description: Warm-up and sampling together.
        warming_up:
          type: boolean
          title: Warming Up
      additionalProperties: false
      type: object
      required:
      - chain
      - iteration
      - iterations
      - warming_up
      title: ChainProgress
    CheckPlot:
      properties:
        center:
          type: string
          enum:
          - mean
          - median
          title: Center
          description: The mean, with the standard deviation as its error; or the median, with the MAD.
          default: mean
        interval:
          type: string
          enum:
          - equal_tailed
          - highest_density
          title: Interval
          default: equal_tailed
        probability:
          type: number
          exclusiveMaximum: 1.0
          exclusiveMinimum: 0.0
          title: Probability
          description: The share of the posterior that the interval holds.
          default: 0.95
        source:
          type: string
          enum:
          - posterior
          - prior
          title: Source
          description: Where the parameters of the replicated data come from.
          default: posterior
        group:
          anyOf:
          - type: string
          - type: 'null'
          title: Group
          description: A column of the data. The check is made within each of its values.
        response:
          anyOf:
          - type: string
          - type: 'null'
          title: Response
          description: One of several responses. The default is the first.
        draws:
          anyOf:
          - type: integer
            maximum: 4000.0
            minimum: 2.0
          - type: 'null'
          title: Draws
          description: The number of simulated data sets.
        seed:
          type: integer
          maximum: 4294967295.0
          minimum: 0.0
          title: Seed
          default: 0
        transform:
          anyOf:
          - type: string
            maxLength: 500
            minLength: 1
          - type: 'null'
          title: Transform
          description: 'The scale of a density or of statistics: a function such as `log`, or an expression of `y`.'
          examples:
          - log
        plot:
          type: string
          const: check
          title: Plot
        kind:
          anyOf:
          - type: string
            enum:
            - density
            - bars
          - type: 'null'
          title: Kind
          description: The default is bars for counts and categories, unless there is a `transform`.
      additionalProperties: false
      type: object
      required:
      - plot
      title: CheckPlot
      description: The distribution of the data, and of simulated data sets.
    CheckRequest:
      properties:
        source:
          type: string
          enum:
          - posterior
          - prior
          title: Source
          description: Where the parameters of the replicated data come from.
          default: posterior
        group:
          anyOf:
          - type: string
          - type: 'null'
          title: Group
          description: A column of the data. The check is made within each of its values.
        response:
          anyOf:
          - type: string
          - type: 'null'
          title: Response
          description: One of several responses. The default is the first.
        draws:
          anyOf:
          - type: integer
            maximum: 20000.0
            minimum: 2.0
          - type: 'null'
          title: Draws
          description: The number of replicated data sets. The default is 1,000, and for densities 50, or 20 by
            group.
        seed:
          type: integer
          maximum: 4294967295.0
          minimum: 0.0
          title: Seed
          default: 0
        transform:
          anyOf:
          - type: string
            maxLength: 500
            minLength: 1
          - type: 'null'
          title: Transform
          description: 'The scale of a density or of statistics: a function such as `log`, or an expression of `y`.'
          examples:
          - log
      additionalProperties: false
      type: object
      title: CheckRequest
    CheckedStatistic:
      properties:
        group:
          anyOf:
          - type: string
          - type: 'null'
          title: Group
        statistic:
          type: string
          title: Statistic
        estimate:
          anyOf:
          - type: number
          - type: 'null'
          title: Estimate
        est_error:
          anyOf:
          - type: number
          - type: 'null'
          title: Est Error
        lower:
          anyOf:
          - type: number
          - type: 'null'
          title: Lower
        upper:
          anyOf:
          - type: number
          - type: 'null'
          title: Upper
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
          description: Why a number is null.
        observed:
          anyOf:
          - type: number
          - type: 'null'
          title: Observed
        p_value:
          anyOf:
          - type: number
          - type: 'null'
          title: P Value
          description: The share of replicates above the observed value, with ties as half. Near 0 or 1 is a misfit.
      additionalProperties: false
      type: object
      required:
      - group
      - statistic
      - estimate
      - est_error
      - lower
      - upper
      - observed
      - p_value
      title: CheckedStatistic
      description: The estimate is of the statistic over the replicated data sets.
    Classical:
      properties:
        converged:
          type: boolean
          title: Converged
          description: False if the sampler's diagnostics found a problem. The result is then not to be relied on.
        warnings:
          items:
            type: string
          type: array
          title: Warnings
          description: What to know before using the result.
        like:
          type: string
          enum:
          - lm
          - glm
          - lmer
          - glmer
          title: Like
          description: The R function that gives the same.
        method:
          type: string
          enum:
          - REML
          - ML
          title: Method
        parameters:
          items:
            $ref: '#/components/schemas/ClassicalParameter'
          type: array
          title: Parameters
        log_likelihood:
          type: number
          title: Log Likelihood
        criterion:
          type: number
          title: Criterion
          description: 'Minus twice that: lme4''s REML criterion, or its deviance.'
        df:
          type: integer
          title: Df
          description: The number of parameters.
        aic:
          type: number
          title: Aic
        bic:
          type: number
          title: Bic
        rows_used:
          type: integer
          title: Rows Used
        singular:
          type: boolean
          title: Singular
          description: Whether some SD is 0, or some effect is a perfect function of a group's others.
      additionalProperties: false
      type: object
      required:
      - converged
      - warnings
      - like
      - method
      - parameters
      - log_likelihood
      - criterion
      - df
      - aic
      - bic
      - rows_used
      - singular
      title: Classical
    ClassicalParameter:
      properties:
        name:
          type: string
          title: Name
        class:
          type: string
          title: Class
          description: '`b`, `bcs`, `sd`, `cor`, or a parameter of the family such as `sigma`.'
        coef:
          anyOf:
          - type: string
          - type: 'null'
          title: Coef
          description: 'The name without its prefixes: `A1`, `Intercept[2]`; for a correlation, `Intercept,x`.'
        term:
          anyOf:
          - type: string
          - type: 'null'
          title: Term
          description: 'The term of the formula: `A`.'
        level:
          anyOf:
          - type: string
          - type: 'null'
          title: Level
          description: 'What tells the term''s coefficients apart: a level, or the number of a contrast or threshold.'
        group:
          anyOf:
          - type: string
          - type: 'null'
          title: Group
        dpar:
          anyOf:
          - type: string
          - type: 'null'
          title: Dpar
        resp:
          anyOf:
          - type: string
          - type: 'null'
          title: Resp
        nlpar:
          anyOf:
          - type: string
          - type: 'null'
          title: Nlpar
        estimate:
          anyOf:
          - type: number
          - type: 'null'
          title: Estimate
          description: Null for the correlation of an effect whose SD is 0.
        std_error:
          anyOf:
          - type: number
          - type: 'null'
          title: Std Error
          description: Of a coefficient, as are the next four.
        statistic:
          anyOf:
          - type: number
          - type: 'null'
          title: Statistic
          description: t for a normal model, and otherwise z.
        p_value:
          anyOf:
          - type: number
          - type: 'null'
          title: P Value
          description: Two-sided. As in lmer, a normal model with group terms has none.
        lower:
          anyOf:
          - type: number
          - type: 'null'
          title: Lower
          description: 'The 95% interval: from Student''s t for lm, and otherwise Wald''s.'
        upper:
          anyOf:
          - type: number
          - type: 'null'
          title: Upper
        posterior:
          $ref: '#/components/schemas/Estimate'
          description: The fit's own mean and 95% interval.
      additionalProperties: false
      type: object
      required:
      - name
      - class
      - estimate
      - posterior
      title: ClassicalParameter
    ClassicalPlot:
      properties:
        method:
          anyOf:
          - type: string
            enum:
            - REML
            - ML
          - type: 'null'
          title: Method
          description: The default is REML for a gaussian or lognormal model with group terms, and otherwise ML.
        plot:
          type: string
          const: classical
          title: Plot
      additionalProperties: false
      type: object
      required:
      - plot
      title: ClassicalPlot
      description: Each parameter's posterior interval, and its classical estimate.
    ColumnDescription:
      properties:
        name:
          type: string
          title: Name
        type:
          type: string
          enum:
          - numeric
          - logical
          - factor
          - ordered
          - date
          - datetime
          title: Type
        missing:
          type: integer
          title: Missing
        levels:
          anyOf:
          - items:
              type: string
            type: array
          - type: 'null'
          title: Levels
          description: 'A factor''s levels in order: the first 1,000 if there are more, or fewer in a table of much
            text.'
        level_count:
          anyOf:
          - type: integer
          - type: 'null'
          title: Level Count
        counts:
          anyOf:
          - items:
              type: integer
            type: array
          - type: 'null'
          title: Counts
          description: The number of rows at each of `levels`.
        contrasts:
          anyOf:
          - type: string
          - additionalProperties:
              items:
                type: number
              type: array
            type: object
          - type: 'null'
          title: Contrasts
          description: 'What R stored with a factor: a function''s name, or each contrast''s weights in the order
            of the levels

            that the factor had then.'
        earliest:
          anyOf:
          - type: string
          - type: 'null'
          title: Earliest
        latest:
          anyOf:
          - type: string
          - type: 'null'
          title: Latest
          description: Of dates and date-times, whose `minimum`, `maximum` and `mean` are days or seconds since
            1970.
        zone:
          anyOf:
          - type: string
          - type: 'null'
          title: Zone
        minimum:
          anyOf:
          - type: number
          - type: 'null'
          title: Minimum
        maximum:
          anyOf:
          - type: number
          - type: 'null'
          title: Maximum
        mean:
          anyOf:
          - type: number
          - type: 'null'
          title: Mean
          description: Of a logical column, the share that is true.
        whole:
          anyOf:
          - type: boolean
          - type: 'null'
          title: Whole
          description: Whether a numeric column holds only whole numbers.
        problem:
          anyOf:
          - type: string
          - type: 'null'
          title: Problem
          description: Why no model can use this column.
        notes:
          items:
            type: string
          type: array
          title: Notes
          default: []
      additionalProperties: false
      type: object
      required:
      - name
      - type
      - missing
      title: ColumnDescription
    Combination:
      properties:
        levels:
          items:
            anyOf:
            - type: string
            - type: 'null'
          type: array
          title: Levels
          description: One for each column. Null counts the rows in which it is missing.
        count:
          type: integer
          title: Count
      additionalProperties: false
      type: object
      required:
      - levels
      - count
      title: Combination
    Compared:
      properties:
        fit:
          type: string
          title: Fit
        formula:
          type: string
          title: Formula
        family:
          type: string
          title: Family
        converged:
          type: boolean
          title: Converged
        elpd:
          type: number
          title: Elpd
        se:
          anyOf:
          - type: number
          - type: 'null'
          title: Se
        elpd_diff:
          type: number
          title: Elpd Diff
          description: From the best fit.
        se_diff:
          anyOf:
          - type: number
          - type: 'null'
          title: Se Diff
        weight:
          type: number
          title: Weight
          description: Its share in the mixture of these fits that predicts best (stacking).
      additionalProperties: false
      type: object
      required:
      - fit
      - formula
      - family
      - converged
      - elpd
      - se
      - elpd_diff
      - se_diff
      - weight
      title: Compared
    Comparison:
      properties:
        converged:
          type: boolean
          title: Converged
          description: False if the sampler's diagnostics found a problem. The result is then not to be relied on.
        warnings:
          items:
            type: string
          type: array
          title: Warnings
          description: What to know before using the result.
        criterion:
          type: string
          title: Criterion
        rows:
          type: integer
          title: Rows
        results:
          items:
            $ref: '#/components/schemas/Compared'
          type: array
          title: Results
          description: Best first.
      additionalProperties: false
      type: object
      required:
      - converged
      - warnings
      - criterion
      - rows
      - results
      title: Comparison
    ComparisonRequest:
      properties:
        fits:
          items:
            type: string
          type: array
          maxItems: 100
          minItems: 2
          title: Fits
        criterion:
          type: string
          enum:
          - loo
          - waic
          - kfold
          - reloo
          title: Criterion
          description: '`kfold` and `reloo` sample again. `reloo` is LOO with a refit for each row whose Pareto
            k is high.'
          default: loo
        folding:
          $ref: '#/components/schemas/Folding'
          description: How `kfold` splits the rows.
          default:
            seed: 0
        moment_match:
          type: boolean
          title: Moment Match
          description: 'For `loo`: improve the rows whose Pareto k is too high, by moment matching.'
          default: false
      additionalProperties: false
      type: object
      required:
      - fits
      title: ComparisonRequest
    ConditionalEffect:
      properties:
        effect:
          type: string
          title: Effect
        columns:
          items:
            type: string
          type: array
          title: Columns
        held:
          additionalProperties:
            anyOf:
            - type: string
            - type: boolean
            - type: integer
              exclusiveMaximum: 9.223372036854776e+18
              minimum: -9.223372036854776e+18
            - type: number
          type: object
          title: Held
          description: 'The other columns: a number at its mean, and a factor at its first level.'
        points:
          items:
            $ref: '#/components/schemas/EffectPoint'
          type: array
          title: Points
      additionalProperties: false
      type: object
      required:
      - effect
      - columns
      - held
      - points
      title: ConditionalEffect
    ConditionalEffects:
      properties:
        converged:
          type: boolean
          title: Converged
          description: False if the sampler's diagnostics found a problem. The result is then not to be relied on.
        warnings:
          items:
            type: string
          type: array
          title: Warnings
          description: What to know before using the result.
        center:
          type: string
          enum:
          - mean
          - median
          title: Center
          description: What `estimate` is. `est_error` is the standard deviation for a mean, and the MAD for a median.
        interval:
          type: string
          enum:
          - equal_tailed
          - highest_density
          title: Interval
        probability:
          type: number
          title: Probability
          description: The share of the posterior between `lower` and `upper`.
        kind:
          type: string
          enum:
          - expected
          - predictive
          - linear
          title: Kind
        dpar:
          anyOf:
          - type: string
          - type: 'null'
          title: Dpar
        seed:
          type: integer
          title: Seed
        effects:
          items:
            $ref: '#/components/schemas/ConditionalEffect'
          type: array
          title: Effects
      additionalProperties: false
      type: object
      required:
      - converged
      - warnings
      - center
      - interval
      - probability
      - kind
      - dpar
      - seed
      - effects
      title: ConditionalEffects
    ConditionalEffectsRequest:
      properties:
        center:
          type: string
          enum:
          - mean
          - median
          title: Center
          default: median
        interval:
          type: string
          enum:
          - equal_tailed
          - highest_density
          title: Interval
          default: equal_tailed
        probability:
          type: number
          exclusiveMaximum: 1.0
          exclusiveMinimum: 0.0
          title: Probability
          description: The share of the posterior that the interval holds.
          default: 0.95
        groups:
          anyOf:
          - type: boolean
          - type: string
          - items:
              type: string
            type: array
          title: Groups
          description: The group terms to use, as for predictions. Name the group's level in `at` or in the effect.
          default: false
        new_levels:
          anyOf:
          - type: string
            enum:
            - uncertainty
            - gaussian
            - old_levels
          - type: 'null'
          title: New Levels
          description: 'Allows levels of a group that are new or null. Their effects are those of a fitted level
            chosen anew

            for each draw (`uncertainty`) or once (`old_levels`), or come from the groups'' distribution

            (`gaussian`).'
        response:
          anyOf:
          - type: string
          - type: 'null'
          title: Response
          description: One of several responses. The default is all.
        draws:
          anyOf:
          - type: integer
            minimum: 2.0
          - type: 'null'
          title: Draws
          description: Use at most this many draws, evenly spaced. The default is all.
        seed:
          type: integer
          maximum: 4294967295.0
          minimum: 0.0
          title: Seed
          description: For simulated responses and new levels.
          default: 0
        effects:
          anyOf:
          - items:
              type: string
            type: array
            maxItems: 200
            minItems: 1
          - type: 'null'
          title: Effects
          description: Columns, alone or joined by `:`. The default is every main effect and two-way interaction.
          examples:
          - - x:f
        at:
          additionalProperties:
            anyOf:
            - type: string
            - type: boolean
            - type: integer
              exclusiveMaximum: 9.223372036854776e+18
              minimum: -9.223372036854776e+18
            - type: number
            - items:
                anyOf:
                - type: string
                - type: boolean
                - type: integer
                  exclusiveMaximum: 9.223372036854776e+18
                  minimum: -9.223372036854776e+18
                - type: number
              type: array
              maxItems: 100000
              minItems: 1
          type: object
          title: At
          description: Values by column. For a column of the effect they are its points, and for another its conditions.
          default: {}
        points:
          type: integer
          maximum: 10000.0
          minimum: 2.0
          title: Points
          description: Along an effect's first column. A later number is taken at its mean and one SD to either
            side.
          default: 100
        lines:
          type: integer
          maximum: 10000.0
          minimum: 0.0
          title: Lines
          description: Give this many draws at each point. The nth draws of all points make one regression line.
          default: 0
        kind:
          type: string
          enum:
          - expected
          - predictive
          - linear
          title: Kind
          default: expected
        dpar:
          anyOf:
          - type: string
          - type: 'null'
          title: Dpar
          description: A distributional parameter such as `sigma`, in place of the response.
      additionalProperties: false
      type: object
      title: ConditionalEffectsRequest
    ConditionalSmooth:
      properties:
        effect:
          type: string
          title: Effect
        columns:
          items:
            type: string
          type: array
          title: Columns
        held:
          additionalProperties:
            anyOf:
            - type: string
            - type: boolean
            - type: integer
              exclusiveMaximum: 9.223372036854776e+18
              minimum: -9.223372036854776e+18
            - type: number
          type: object
          title: Held
          description: 'The other columns: a number at its mean, and a factor at its first level.'
        points:
          items:
            $ref: '#/components/schemas/EffectPoint'
          type: array
          title: Points
        dpar:
          anyOf:
          - type: string
          - type: 'null'
          title: Dpar
          description: The distributional or non-linear parameter whose formula has the term, unless that is the
            mean.
        surface:
          type: boolean
          title: Surface
          description: Whether the first two columns are crossed in full.
      additionalProperties: false
      type: object
      required:
      - effect
      - columns
      - held
      - points
      - dpar
      - surface
      title: ConditionalSmooth
      description: Its `effect` is the term, and its points are on the scale of the linear predictor.
    ConditionalSmooths:
      properties:
        converged:
          type: boolean
          title: Converged
          description: False if the sampler's diagnostics found a problem. The result is then not to be relied on.
        warnings:
          items:
            type: string
          type: array
          title: Warnings
          description: What to know before using the result.
        center:
          type: string
          enum:
          - mean
          - median
          title: Center
          description: What `estimate` is. `est_error` is the standard deviation for a mean, and the MAD for a median.
        interval:
          type: string
          enum:
          - equal_tailed
          - highest_density
          title: Interval
        probability:
          type: number
          title: Probability
          description: The share of the posterior between `lower` and `upper`.
        effects:
          items:
            $ref: '#/components/schemas/ConditionalSmooth'
          type: array
          title: Effects
      additionalProperties: false
      type: object
      required:
      - converged
      - warnings
      - center
      - interval
      - probability
      - effects
      title: ConditionalSmooths
    ContrastPreview:
      properties:
        factor:
          type: string
          title: Factor
        coding:
          type: string
          title: Coding
          description: The name of the coding, or `custom`.
        levels:
          items:
            type: string
          type: array
          title: Levels
        columns:
          items:
            type: string
          type: array
          title: Columns
          description: What each contrast adds to the factor's name.
        matrix:
          anyOf:
          - items:
              items:
                type: number
              type: array
            type: array
          - type: 'null'
          title: Matrix
          description: A row for each level and a column for each contrast. Null above 50 levels.
      additionalProperties: false
      type: object
      required:
      - factor
      - coding
      - levels
      - columns
      - matrix
      title: ContrastPreview
    Covariate:
      properties:
        name:
          type: string
          title: Name
        role:
          type: string
          enum:
          - predictor
          - addition
          - group
          title: Role
          description: An `addition` stands on the left, as the column of `trials()` does. A `group` only names
            levels.
        levels:
          anyOf:
          - items:
              anyOf:
              - type: string
              - type: boolean
              - type: integer
                exclusiveMaximum: 9.223372036854776e+18
                minimum: -9.223372036854776e+18
              - type: number
            type: array
          - type: 'null'
          title: Levels
          description: 'Of a column that the model takes as labels: the first 1,000 in the rows used.'
        typical:
          anyOf:
          - type: string
          - type: boolean
          - type: integer
            exclusiveMaximum: 9.223372036854776e+18
            minimum: -9.223372036854776e+18
          - type: number
          title: Typical
          description: The value at which conditional effects hold it. That of a date is in ISO 8601 form.
      additionalProperties: false
      type: object
      required:
      - name
      - role
      - levels
      - typical
      title: Covariate
    Crosstab:
      properties:
        columns:
          items:
            type: string
          type: array
          title: Columns
        combinations:
          items:
            $ref: '#/components/schemas/Combination'
          type: array
          title: Combinations
          description: All of them, even those that no row has, with the last column changing fastest.
      additionalProperties: false
      type: object
      required:
      - columns
      - combinations
      title: Crosstab
    Dataset:
      properties:
        id:
          type: string
          title: Id
        name:
          anyOf:
          - type: string
          - type: 'null'
          title: Name
        label:
          type: string
          title: Label
          description: Its name or, without one, that of its first file.
        version:
          type: integer
          title: Version
        latest_version:
          type: integer
          title: Latest Version
        change:
          type: string
          enum:
          - upload
          - replace
          - append
          - declare
          title: Change
          description: How this version came from the one before.
        rows:
          type: integer
          title: Rows
        digest:
          type: string
          title: Digest
          description: 'Of the table: equal for equal data, however it was saved.'
        filename:
          type: string
          title: Filename
        bytes:
          type: integer
          title: Bytes
          description: Of the file that was uploaded.
        created_at:
          type: string
          format: date-time
          title: Created At
          description: Of this version.
        columns:
          items:
            $ref: '#/components/schemas/ColumnDescription'
          type: array
          title: Columns
        reading:
          $ref: '#/components/schemas/Reading'
        options:
          $ref: '#/components/schemas/ReadOptions'
      additionalProperties: false
      type: object
      required:
      - id
      - name
      - label
      - version
      - latest_version
      - change
      - rows
      - digest
      - filename
      - bytes
      - created_at
      - columns
      - reading
      - options
      title: Dataset
      description: One version of a data set.
    DatasetPage:
      properties:
        items:
          items:
            $ref: '#/components/schemas/DatasetSummary'
          type: array
          title: Items
          description: Newest first.
        next:
          anyOf:
          - type: string
          - type: 'null'
          title: Next
          description: Pass it as `cursor` for the next page. Null on the last page.
      additionalProperties: false
      type: object
      required:
      - items
      - next
      title: DatasetPage
    DatasetSummary:
      properties:
        id:
          type: string
          title: Id
        name:
          anyOf:
          - type: string
          - type: 'null'
          title: Name
        label:
          type: string
          title: Label
          description: Its name or, without one, that of its first file.
        version:
          type: integer
          title: Version
        latest_version:
          type: integer
          title: Latest Version
        change:
          type: string
          enum:
          - upload
          - replace
          - append
          - declare
          title: Change
          description: How this version came from the one before.
        rows:
          type: integer
          title: Rows
        digest:
          type: string
          title: Digest
          description: 'Of the table: equal for equal data, however it was saved.'
        filename:
          type: string
          title: Filename
        bytes:
          type: integer
          title: Bytes
          description: Of the file that was uploaded.
        created_at:
          type: string
          format: date-time
          title: Created At
          description: Of this version.
      additionalProperties: false
      type: object
      required:
      - id
      - name
      - label
      - version
      - latest_version
      - change
      - rows
      - digest
      - filename
      - bytes
      - created_at
      title: DatasetSummary
    DatasetVersion:
      properties:
        dataset:
          type: string
          title: Dataset
          description: A data set's id or name.
        version:
          anyOf:
          - type: integer
            minimum: 1.0
          - type: 'null'
          title: Version
          description: The default is the latest.
      additionalProperties: false
      type: object
      required:
      - dataset
      title: DatasetVersion
    Decision:
      properties:
        hypothesis:
          type: string
          title: Hypothesis
          examples:
          - x
        max_width:
          anyOf:
          - type: number
            exclusiveMinimum: 0.0
          - type: 'null'
          title: Max Width
          description: Success is an interval that is narrower than this.
        inside_rope:
          anyOf:
          - prefixItems:
            - type: number
            - type: number
            type: array
            maxItems: 2
            minItems: 2
          - type: 'null'
          title: Inside Rope
          description: Success is an interval wholly inside this region, which shows equivalence.
        outside_rope:
          anyOf:
          - prefixItems:
            - type: number
            - type: number
            type: array
            maxItems: 2
            minItems: 2
          - type: 'null'
          title: Outside Rope
          description: Success is an interval wholly outside this region.
        bf_against:
          anyOf:
          - type: number
            exclusiveMinimum: 0.0
          - type: 'null'
          title: Bf Against
          description: Success is a Bayes factor above this against the point, or against the quantity's being 0.
        bf_for:
          anyOf:
          - type: number
            exclusiveMinimum: 0.0
          - type: 'null'
          title: Bf For
          description: The same, in favour of the point.
      additionalProperties: false
      type: object
      required:
      - hypothesis
      title: Decision
      description: Without a rule, a hypothesis succeeds when it has its `star`. A rule is for a quantity, or a
        point.
    Declaration:
      properties:
        type:
          anyOf:
          - type: string
            enum:
            - numeric
            - logical
            - factor
            - ordered
            - date
            - datetime
          - type: 'null'
          title: Type
        levels:
          anyOf:
          - items:
              anyOf:
              - type: string
              - type: number
              - type: boolean
            type: array
          - type: 'null'
          title: Levels
          description: Every level, in order. A column with levels is a factor.
        missing:
          items:
            anyOf:
            - type: string
            - type: number
          type: array
          title: Missing
          description: Further codes for a missing value in this column, such as -99.
          default: []
        labels:
          items:
            type: string
          type: array
          title: Labels
          description: Spellings of a missing value that are labels in this column, such as `NA`.
          default: []
        format:
          anyOf:
          - type: string
            maxLength: 100
            pattern: '%'
          - type: 'null'
          title: Format
          description: 'How its dates are written, as for `strptime`: `%d/%m/%Y`.'
      additionalProperties: false
      type: object
      title: Declaration
      description: What a column is, where the file does not say or says otherwise.
    Declarations:
      properties:
        columns:
          additionalProperties:
            $ref: '#/components/schemas/Declaration'
          type: object
          minProperties: 1
          title: Columns
          description: Each takes the place of what was declared of its column before.
          examples:
          - dose:
              levels:
              - low
              - high
      additionalProperties: false
      type: object
      required:
      - columns
      title: Declarations
    Delivery:
      properties:
        id:
          type: string
          title: Id
          description: The `webhook-id` header, which is the same on each attempt.
        event:
          type: string
          title: Event
        status:
          type: string
          enum:
          - pending
          - delivered
          - abandoned
          title: Status
        attempts:
          type: integer
          title: Attempts
        last_error:
          anyOf:
          - type: string
          - type: 'null'
          title: Last Error
        created_at:
          type: string
          format: date-time
          title: Created At
      additionalProperties: false
      type: object
      required:
      - id
      - event
      - status
      - attempts
      - last_error
      - created_at
      title: Delivery
    DeliveryPage:
      properties:
        items:
          items:
            $ref: '#/components/schemas/Delivery'
          type: array
          title: Items
          description: Newest first.
        next:
          anyOf:
          - type: string
          - type: 'null'
          title: Next
          description: Pass it as `cursor` for the next page. Null on the last page.
      additionalProperties: false
      type: object
      required:
      - items
      - next
      title: DeliveryPage
    DensityCheck:
      properties:
        converged:
          type: boolean
          title: Converged
          description: False if the sampler's diagnostics found a problem. The result is then not to be relied on.
        warnings:
          items:
            type: string
          type: array
          title: Warnings
          description: What to know before using the result.
        response:
          type: string
          title: Response
        source:
          type: string
          enum:
          - posterior
          - prior
          title: Source
        group:
          anyOf:
          - type: string
          - type: 'null'
          title: Group
        draws:
          type: integer
          title: Draws
        seed:
          type: integer
          title: Seed
        transform:
          anyOf:
          - type: string
          - type: 'null'
          title: Transform
        results:
          items:
            $ref: '#/components/schemas/DensityPoint'
          type: array
          title: Results
        masses:
          items:
            $ref: '#/components/schemas/PointMass'
          type: array
          title: Masses
          description: The zeros of a hurdle, and the like. The curves leave them out, and have the area that is
            left.
          default: []
      additionalProperties: false
      type: object
      required:
      - converged
      - warnings
      - response
      - source
      - group
      - draws
      - seed
      - results
      title: DensityCheck
    DensityPoint:
      properties:
        group:
          anyOf:
          - type: string
          - type: 'null'
          title: Group
        replicate:
          anyOf:
          - type: integer
          - type: 'null'
          title: Replicate
          description: From 1. Null for the observed data.
        x:
          type: number
          title: X
        density:
          type: number
          title: Density
      additionalProperties: false
      type: object
      required:
      - group
      - replicate
      - x
      - density
      title: DensityPoint
    Diagnostics:
      properties:
        ok:
          type: boolean
          title: Ok
          description: True when there is no problem.
        problems:
          items:
            $ref: '#/components/schemas/SamplingProblem'
          type: array
          title: Problems
        divergences:
          type: integer
          title: Divergences
        saturated_trees:
          type: integer
          title: Saturated Trees
          description: Iterations that stopped at the greatest tree depth.
        max_rhat:
          anyOf:
          - type: number
          - type: 'null'
          title: Max Rhat
        min_ess_bulk:
          anyOf:
          - type: number
          - type: 'null'
          title: Min Ess Bulk
        min_ess_tail:
          anyOf:
          - type: number
          - type: 'null'
          title: Min Ess Tail
        min_ebfmi:
          anyOf:
          - type: number
          - type: 'null'
          title: Min Ebfmi
        modes:
          items:
            $ref: '#/components/schemas/ModeShare'
          type: array
          title: Modes
          description: If there are several, heaviest first. The draws of a converged fit hold them in these shares.
          default: []
        imputations:
          items:
            $ref: '#/components/schemas/ImputationVerdict'
          type: array
          title: Imputations
          description: If several are pooled. The extremes above are then those within any of them.
          default: []
      additionalProperties: false
      type: object
      required:
      - ok
      - problems
      - divergences
      - saturated_trees
      - max_rhat
      - min_ess_bulk
      - min_ess_tail
      - min_ebfmi
      title: Diagnostics
    DryRunRequest:
      properties:
        dataset:
          type: string
          title: Dataset
          description: A data set's id or name.
        version:
          anyOf:
          - type: integer
            minimum: 1.0
          - type: 'null'
          title: Version
          description: The data set's version. The default is the latest.
        model:
          anyOf:
          - $ref: '#/components/schemas/ModelSpec'
          - type: string
          title: ModelOrId
          description: A model, or the id of a stored one.
      additionalProperties: false
      type: object
      required:
      - dataset
      - model
      title: DryRunRequest
      examples:
      - dataset: stroop
        model:
          family: lognormal
          formula: rt ~ condition + (condition | subject)
    EffectPoint:
      properties:
        values:
          additionalProperties:
            anyOf:
            - type: string
            - type: boolean
            - type: integer
              exclusiveMaximum: 9.223372036854776e+18
              minimum: -9.223372036854776e+18
            - type: number
          type: object
          title: Values
          description: Of the effect's columns, and of those in `at`.
        response:
          type: string
          title: Response
        category:
          anyOf:
          - type: string
          - type: 'null'
          title: Category
        estimate:
          anyOf:
          - type: number
          - type: 'null'
          title: Estimate
        est_error:
          anyOf:
          - type: number
          - type: 'null'
          title: Est Error
        lower:
          anyOf:
          - type: number
          - type: 'null'
          title: Lower
        upper:
          anyOf:
          - type: number
          - type: 'null'
          title: Upper
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
          description: Why a number is null.
        draws:
          anyOf:
          - items:
              anyOf:
              - type: number
              - type: 'null'
            type: array
          - type: 'null'
          title: Draws
      additionalProperties: false
      type: object
      required:
      - values
      - response
      - category
      - estimate
      - est_error
      - lower
      - upper
      title: EffectPoint
    EffectsPlot:
      properties:
        center:
          type: string
          enum:
          - mean
          - median
          title: Center
          default: median
        interval:
          type: string
          enum:
          - equal_tailed
          - highest_density
          title: Interval
          default: equal_tailed
        probability:
          type: number
          exclusiveMaximum: 1.0
          exclusiveMinimum: 0.0
          title: Probability
          description: The share of the posterior that the interval holds.
          default: 0.95
        groups:
          anyOf:
          - type: boolean
          - type: string
          - items:
              type: string
            type: array
          title: Groups
          description: The group terms to use, as for predictions. Name the group's level in `at` or in the effect.
          default: false
        new_levels:
          anyOf:
          - type: string
            enum:
            - uncertainty
            - gaussian
            - old_levels
          - type: 'null'
          title: New Levels
          description: 'Allows levels of a group that are new or null. Their effects are those of a fitted level
            chosen anew

            for each draw (`uncertainty`) or once (`old_levels`), or come from the groups'' distribution

            (`gaussian`).'
        response:
          anyOf:
          - type: string
          - type: 'null'
          title: Response
          description: One of several responses. The default is all.
        draws:
          anyOf:
          - type: integer
            minimum: 2.0
          - type: 'null'
          title: Draws
          description: Use at most this many draws, evenly spaced. The default is all.
        seed:
          type: integer
          maximum: 4294967295.0
          minimum: 0.0
          title: Seed
          description: For simulated responses and new levels.
          default: 0
        effects:
          anyOf:
          - items:
              type: string
            type: array
            maxItems: 200
            minItems: 1
          - type: 'null'
          title: Effects
          description: Columns, alone or joined by `:`. The default is every main effect and two-way interaction.
          examples:
          - - x:f
        at:
          additionalProperties:
            anyOf:
            - type: string
            - type: boolean
            - type: integer
              exclusiveMaximum: 9.223372036854776e+18
              minimum: -9.223372036854776e+18
            - type: number
            - items:
                anyOf:
                - type: string
                - type: boolean
                - type: integer
                  exclusiveMaximum: 9.223372036854776e+18
                  minimum: -9.223372036854776e+18
                - type: number
              type: array
              maxItems: 100000
              minItems: 1
          type: object
          title: At
          description: Values by column. For a column of the effect they are its points, and for another its conditions.
          default: {}
        points:
          type: integer
          maximum: 500.0
          minimum: 2.0
          title: Points
          description: Along an effect's first column.
          default: 50
        lines:
          type: integer
          maximum: 500.0
          minimum: 0.0
          title: Lines
          description: Draw this many draws of each regression line (spaghetti), in place of the ribbon.
          default: 0
        kind:
          type: string
          enum:
          - expected
          - predictive
          - linear
          title: Kind
          default: expected
        dpar:
          anyOf:
          - type: string
          - type: 'null'
          title: Dpar
          description: A distributional parameter such as `sigma`, in place of the response.
        plot:
          type: string
          const: conditional_effects
          title: Plot
        source:
          type: string
          enum:
          - posterior
          - prior
          title: Source
          description: '`prior` shows what the priors alone imply. They must be proper.'
          default: posterior
        data:
          type: boolean
          title: Data
          description: Show the data too, where it is on the scale of the effect.
          default: true
      additionalProperties: false
      type: object
      required:
      - plot
      title: EffectsPlot
      description: Predictions along some columns, with the others held fixed.
    Estimate:
      properties:
        estimate:
          anyOf:
          - type: number
          - type: 'null'
          title: Estimate
        est_error:
          anyOf:
          - type: number
          - type: 'null'
          title: Est Error
        lower:
          anyOf:
          - type: number
          - type: 'null'
          title: Lower
        upper:
          anyOf:
          - type: number
          - type: 'null'
          title: Upper
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
          description: Why a number is null.
      additionalProperties: false
      type: object
      required:
      - estimate
      - est_error
      - lower
      - upper
      title: Estimate
    Families:
      properties:
        results:
          items:
            $ref: '#/components/schemas/FamilyDescription'
          type: array
          title: Results
      additionalProperties: false
      type: object
      required:
      - results
      title: Families
    FamilyDescription:
      properties:
        name:
          type: string
          title: Name
        response:
          type: string
          title: Response
          description: What the response may be.
        parameters:
          items:
            $ref: '#/components/schemas/FamilyParameter'
          type: array
          title: Parameters
      additionalProperties: false
      type: object
      required:
      - name
      - response
      - parameters
      title: FamilyDescription
    FamilyParameter:
      properties:
        name:
          type: string
          title: Name
        meaning:
          type: string
          title: Meaning
        links:
          items:
            type: string
          type: array
          title: Links
          description: The first is the default.
      additionalProperties: false
      type: object
      required:
      - name
      - meaning
      - links
      title: FamilyParameter
    FitEvidence:
      properties:
        fit:
          type: string
          title: Fit
        formula:
          type: string
          title: Formula
        converged:
          type: boolean
          title: Converged
        log_marginal_likelihood:
          anyOf:
          - type: number
          - type: 'null'
          title: Log Marginal Likelihood
        log_marginal_likelihood_error:
          anyOf:
          - type: number
          - type: 'null'
          title: Log Marginal Likelihood Error
          description: Its Monte Carlo standard error.
        bf:
          anyOf:
          - type: number
          - type: 'null'
          title: Bf
          description: 'The Bayes factor for this fit against the best: at most 1, and the smaller the worse.'
        log_bf:
          anyOf:
          - type: number
          - type: 'null'
          title: Log Bf
        bf_error:
          anyOf:
          - type: number
          - type: 'null'
          title: Bf Error
          description: 'The Monte Carlo standard error of `log_bf`: 0.02 is about 2% of the Bayes factor.'
        post_prob:
          anyOf:
          - type: number
          - type: 'null'
          title: Post Prob
          description: Its posterior probability, if each of these fits was equally likely before. Null if any has
            none.
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
      additionalProperties: false
      type: object
      required:
      - fit
      - formula
      - converged
      title: FitEvidence
    FitPage:
      properties:
        items:
          items:
            $ref: '#/components/schemas/FitState'
          type: array
          title: Items
          description: Newest first.
        next:
          anyOf:
          - type: string
          - type: 'null'
          title: Next
          description: Pass it as `cursor` for the next page. Null on the last page.
      additionalProperties: false
      type: object
      required:
      - items
      - next
      title: FitPage
    FitRequest:
      properties:
        dataset:
          type: string
          title: Dataset
          description: A data set's id or name.
        version:
          anyOf:
          - type: integer
            minimum: 1.0
          - type: 'null'
          title: Version
          description: The data set's version. The default is the latest.
        model:
          anyOf:
          - $ref: '#/components/schemas/ModelSpec'
          - type: string
          title: ModelOrId
          description: A model, or the id of a stored one.
        sampler:
          $ref: '#/components/schemas/Sampler'
        name:
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]+$
          - type: 'null'
          title: Name
          description: A label for people.
      additionalProperties: false
      type: object
      required:
      - dataset
      - model
      title: FitRequest
      examples:
      - dataset: stroop
        model:
          family: lognormal
          formula: rt ~ condition + (condition | subject)
        sampler:
          seed: 1
    FitState:
      properties:
        id:
          type: string
          title: Id
        kind:
          type: string
          title: Kind
          examples:
          - fit
        status:
          $ref: '#/components/schemas/JobStatus'
        progress:
          $ref: '#/components/schemas/Progress'
        error:
          anyOf:
          - $ref: '#/components/schemas/Problem'
          - type: 'null'
          description: Why it failed.
        attempts:
          type: integer
          title: Attempts
          description: How often a worker has taken it up.
        created_at:
          type: string
          format: date-time
          title: Created At
        started_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Started At
        finished_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Finished At
        sampler:
          $ref: '#/components/schemas/Sampler'
          description: With the seed that the service drew, if none was given.
        versions:
          additionalProperties:
            type: string
          type: object
          title: Versions
          description: Of the software that accepted it. The same seed gives the same draws under the same versions.
        name:
          anyOf:
          - type: string
          - type: 'null'
          title: Name
        model:
          anyOf:
          - $ref: '#/components/schemas/ModelSpec'
          - type: 'null'
          description: Null for a Stan program, as are `dataset` and `version`.
        model_id:
          anyOf:
          - type: string
          - type: 'null'
          title: Model Id
          description: The stored model that it was copied from.
        notes:
          items:
            $ref: '#/components/schemas/Note'
          type: array
          title: Notes
          description: 'What to know before waiting for it: that only priors identify some parameters.'
          default: []
        program:
          anyOf:
          - $ref: '#/components/schemas/ProgramDigests'
          - type: 'null'
          description: Null for a formula.
        dataset:
          anyOf:
          - type: string
          - type: 'null'
          title: Dataset
        version:
          anyOf:
          - type: integer
          - type: 'null'
          title: Version
          description: The version of the data set.
        converged:
          anyOf:
          - type: boolean
          - type: 'null'
          title: Converged
          description: Null until it has succeeded. If false, the summary's diagnostics say what to do.
      additionalProperties: false
      type: object
      required:
      - id
      - kind
      - status
      - progress
      - error
      - attempts
      - created_at
      - started_at
      - finished_at
      - sampler
      - versions
      - name
      - dataset
      - version
      - converged
      title: FitState
    FitsRequest:
      properties:
        fits:
          items:
            type: string
          type: array
          maxItems: 100
          minItems: 2
          title: Fits
      additionalProperties: false
      type: object
      required:
      - fits
      title: FitsRequest
    FittedModel:
      properties:
        rows_used:
          type: integer
          title: Rows Used
        rows_dropped:
          type: integer
          title: Rows Dropped
          description: Rows that lack a value that the filter or the model needs.
        rows:
          $ref: '#/components/schemas/RowAccount'
        responses:
          items:
            $ref: '#/components/schemas/ResponsePreview'
          type: array
          title: Responses
        parameters:
          items:
            $ref: '#/components/schemas/Reported'
          type: array
          title: Parameters
          description: The rows that the summary will have.
        priors:
          items:
            $ref: '#/components/schemas/PriorInForce'
          type: array
          title: Priors
        contrasts:
          items:
            $ref: '#/components/schemas/ContrastPreview'
          type: array
          title: Contrasts
        groups:
          items:
            $ref: '#/components/schemas/GroupPreview'
          type: array
          title: Groups
        centers:
          additionalProperties:
            type: number
          type: object
          title: Centers
          description: 'By coefficient, the mean of its column. A prior of class Intercept is about the model at
            these values,

            and `b_Intercept` is the model where every column is 0.'
        inputs:
          items:
            type: string
          type: array
          title: Inputs
          description: The columns of the data that the model reads, and that new rows give.
        notes:
          items:
            $ref: '#/components/schemas/Note'
          type: array
          title: Notes
        covariates:
          items:
            $ref: '#/components/schemas/Covariate'
          type: array
          title: Covariates
          description: The columns of the data that predictions depend on.
      additionalProperties: false
      type: object
      required:
      - rows_used
      - rows_dropped
      - rows
      - responses
      - parameters
      - priors
      - contrasts
      - groups
      - centers
      - inputs
      - notes
      - covariates
      title: FittedModel
    Flag:
      properties:
        code:
          type: string
          enum:
          - new_levels
          - vanished_levels
          - changed_reference
          - changed_definition
          - changed_prior
          - threshold_crossed
          - not_converged
          title: Code
        message:
          type: string
          title: Message
      additionalProperties: false
      type: object
      required:
      - code
      - message
      title: Flag
    Folding:
      properties:
        folds:
          anyOf:
          - type: integer
            maximum: 1000.0
            minimum: 2.0
          - type: 'null'
          title: Folds
          description: The default is 10, or one for each observation or level if there are fewer.
        group:
          anyOf:
          - type: string
          - type: 'null'
          title: Group
          description: A column whose levels are held out whole, so that each is predicted as a new one.
        stratify:
          anyOf:
          - type: string
          - type: 'null'
          title: Stratify
          description: A column whose levels are spread evenly over the folds.
        seed:
          type: integer
          maximum: 4294967295.0
          minimum: 0.0
          title: Seed
          default: 0
      additionalProperties: false
      type: object
      title: Folding
      description: Fits of the same rows get the same folds.
    FormulaText:
      properties:
        text:
          type: string
          minLength: 1
          title: Text
          examples:
          - "rt ~ condition +\n  (1 | subject)\nsigma ~ condition"
      additionalProperties: false
      type: object
      required:
      - text
      title: FormulaText
    Formulas:
      properties:
        formula:
          type: string
          title: Formula
        formulas:
          items:
            type: string
          type: array
          title: Formulas
      additionalProperties: false
      type: object
      required:
      - formula
      - formulas
      title: Formulas
    FullReportRequest:
      properties:
        center:
          type: string
          enum:
          - mean
          - median
          title: Center
          description: The mean, with the standard deviation as its error; or the median, with the MAD.
          default: mean
        interval:
          type: string
          enum:
          - equal_tailed
          - highest_density
          title: Interval
          default: equal_tailed
        probability:
          type: number
          exclusiveMaximum: 1.0
          exclusiveMinimum: 0.0
          title: Probability
          description: The share of the posterior that the interval holds.
          default: 0.95
        format:
          type: string
          enum:
          - html
          - markdown
          title: Format
          default: html
        plots:
          type: boolean
          title: Plots
          description: Without them, the file is small and comes sooner.
          default: true
        hypotheses:
          items:
            type: string
          type: array
          maxItems: 500
          title: Hypotheses
          description: To test, such as `x > 0`.
          default: []
        effects:
          items:
            type: string
          type: array
          maxItems: 24
          title: Effects
          description: The conditional effects to draw, such as `x:f`. The default is the model's terms.
          default: []
        averages:
          items:
            $ref: '#/components/schemas/AveragesRequest'
          type: array
          maxItems: 20
          title: Averages
          description: Each gets a table and a plot. Those that name a data set must name the same.
          default: []
        marginal_means:
          items:
            $ref: '#/components/schemas/MarginalMeansRequest'
          type: array
          maxItems: 20
          title: Marginal Means
          default: []
      additionalProperties: false
      type: object
      title: FullReportRequest
    GroupEffect:
      properties:
        group:
          type: string
          title: Group
        level:
          type: string
          title: Level
        coef:
          type: string
          title: Coef
          description: 'As a hypothesis names it: `Intercept`, `x`, `sigma_Intercept`.'
        estimate:
          anyOf:
          - type: number
          - type: 'null'
          title: Estimate
        est_error:
          anyOf:
          - type: number
          - type: 'null'
          title: Est Error
        lower:
          anyOf:
          - type: number
          - type: 'null'
          title: Lower
        upper:
          anyOf:
          - type: number
          - type: 'null'
          title: Upper
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
          description: Why a number is null.
      additionalProperties: false
      type: object
      required:
      - group
      - level
      - coef
      - estimate
      - est_error
      - lower
      - upper
      title: GroupEffect
    GroupEffects:
      properties:
        converged:
          type: boolean
          title: Converged
          description: False if the sampler's diagnostics found a problem. The result is then not to be relied on.
        warnings:
          items:
            type: string
          type: array
          title: Warnings
          description: What to know before using the result.
        center:
          type: string
          enum:
          - mean
          - median
          title: Center
          description: What `estimate` is. `est_error` is the standard deviation for a mean, and the MAD for a median.
        interval:
          type: string
          enum:
          - equal_tailed
          - highest_density
          title: Interval
        probability:
          type: number
          title: Probability
          description: The share of the posterior between `lower` and `upper`.
        scope:
          type: string
          enum:
          - ranef
          - coef
          title: Scope
        results:
          items:
            $ref: '#/components/schemas/GroupEffect'
          type: array
          title: Results
      additionalProperties: false
      type: object
      required:
      - converged
      - warnings
      - center
      - interval
      - probability
      - scope
      - results
      title: GroupEffects
    GroupEffectsPlot:
      properties:
        center:
          type: string
          enum:
          - mean
          - median
          title: Center
          description: The mean, with the standard deviation as its error; or the median, with the MAD.
          default: mean
        interval:
          type: string
          enum:
          - equal_tailed
          - highest_density
          title: Interval
          default: equal_tailed
        probability:
          type: number
          exclusiveMaximum: 1.0
          exclusiveMinimum: 0.0
          title: Probability
          description: The share of the posterior that the interval holds.
          default: 0.95
        scope:
          type: string
          enum:
          - ranef
          - coef
          title: Scope
          description: Each level's deviation from the population's coefficient, or the sum of the two.
          default: ranef
        group:
          anyOf:
          - type: string
          - type: 'null'
          title: Group
          description: The default is all groups.
        plot:
          type: string
          const: group_effects
          title: Plot
        coefficients:
          items:
            type: string
          type: array
          title: Coefficients
          description: The default is all that vary by the group.
          default: []
      additionalProperties: false
      type: object
      required:
      - plot
      title: GroupEffectsPlot
      description: 'The levels of one group: by default the first.'
    GroupPreview:
      properties:
        group:
          type: string
          title: Group
        levels:
          type: integer
          title: Levels
        effects:
          items:
            type: string
          type: array
          title: Effects
        correlated:
          type: boolean
          title: Correlated
      additionalProperties: false
      type: object
      required:
      - group
      - levels
      - effects
      - correlated
      title: GroupPreview
    GroupVariation:
      properties:
        group:
          type: string
          title: Group
        levels:
          type: integer
          title: Levels
        columns:
          items:
            $ref: '#/components/schemas/Variation'
          type: array
          title: Columns
      additionalProperties: false
      type: object
      required:
      - group
      - levels
      - columns
      title: GroupVariation
    Health:
      properties:
        status:
          type: string
          const: ok
          title: Status
      additionalProperties: false
      type: object
      required:
      - status
      title: Health
    History:
      properties:
        results:
          items:
            $ref: '#/components/schemas/HistoryRow'
          type: array
          title: Results
          description: Parameters and hypotheses have the mean and an equal-tailed interval; effects, what they
            ask for.
      additionalProperties: false
      type: object
      required:
      - results
      title: History
    HistoryRow:
      properties:
        estimate:
          anyOf:
          - type: number
          - type: 'null'
          title: Estimate
        est_error:
          anyOf:
          - type: number
          - type: 'null'
          title: Est Error
        lower:
          anyOf:
          - type: number
          - type: 'null'
          title: Lower
        upper:
          anyOf:
          - type: number
          - type: 'null'
          title: Upper
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
          description: Why a number is null.
        kind:
          type: string
          enum:
          - parameter
          - hypothesis
          - effect
          title: Kind
        name:
          type: string
          title: Name
        probability:
          anyOf:
          - type: number
          - type: 'null'
          title: Probability
          description: The share of the posterior between `lower` and `upper`.
        post_prob:
          anyOf:
          - type: number
          - type: 'null'
          title: Post Prob
          description: The posterior probability of a hypothesis.
        run:
          type: integer
          title: Run
        version:
          type: integer
          title: Version
        created_at:
          type: string
          format: date-time
          title: Created At
        converged:
          type: boolean
          title: Converged
      additionalProperties: false
      type: object
      required:
      - estimate
      - est_error
      - lower
      - upper
      - kind
      - name
      - probability
      - post_prob
      - run
      - version
      - created_at
      - converged
      title: HistoryRow
    Hypotheses:
      properties:
        converged:
          type: boolean
          title: Converged
          description: False if the sampler's diagnostics found a problem. The result is then not to be relied on.
        warnings:
          items:
            type: string
          type: array
          title: Warnings
          description: What to know before using the result.
        center:
          type: string
          enum:
          - mean
          - median
          title: Center
        interval:
          type: string
          enum:
          - equal_tailed
          - highest_density
          title: Interval
        alpha:
          type: number
          title: Alpha
        results:
          items:
            $ref: '#/components/schemas/Hypothesis'
          type: array
          title: Results
      additionalProperties: false
      type: object
      required:
      - converged
      - warnings
      - center
      - interval
      - alpha
      - results
      title: Hypotheses
    HypothesesRequest:
      properties:
        hypotheses:
          items:
            type: string
          type: array
          maxItems: 500
          minItems: 1
          title: Hypotheses
          examples:
          - - x > 0
        scope:
          type: string
          enum:
          - standard
          - ranef
          - coef
          title: Scope
          description: '`ranef` and `coef` test each level of `group`: its deviations, or its own coefficients.'
          default: standard
        group:
          anyOf:
          - type: string
          - type: 'null'
          title: Group
        class:
          anyOf:
          - type: string
          - type: 'null'
          title: Class
          description: The prefix of the names, such as `sd` (with `group`). Full names are always understood.
        alpha:
          type: number
          exclusiveMaximum: 0.5
          minimum: 1.0e-09
          title: Alpha
          description: Intervals hold 1 − alpha, and for one-sided tests 1 − 2 alpha.
          default: 0.05
        center:
          type: string
          enum:
          - mean
          - median
          title: Center
          default: mean
        interval:
          type: string
          enum:
          - equal_tailed
          - highest_density
          title: Interval
          default: equal_tailed
      additionalProperties: false
      type: object
      required:
      - hypotheses
      title: HypothesesRequest
    Hypothesis:
      properties:
        hypothesis:
          type: string
          title: Hypothesis
        kind:
          type: string
          enum:
          - point
          - one_sided
          - interval
          - compound
          - quantity
          title: Kind
        level:
          anyOf:
          - type: string
          - type: 'null'
          title: Level
          description: Of the group, in the scopes `ranef` and `coef`.
        estimate:
          anyOf:
          - type: number
          - type: 'null'
          title: Estimate
        est_error:
          anyOf:
          - type: number
          - type: 'null'
          title: Est Error
        lower:
          anyOf:
          - type: number
          - type: 'null'
          title: Lower
        upper:
          anyOf:
          - type: number
          - type: 'null'
          title: Upper
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
          description: Why a number is null.
        probability:
          anyOf:
          - type: number
          - type: 'null'
          title: Probability
          description: The share of the posterior between `lower` and `upper`.
        evid_ratio:
          anyOf:
          - type: number
          - type: 'null'
          title: Evid Ratio
          description: The posterior odds of the hypothesis. For a point hypothesis, the Bayes factor in its favour.
        evid_ratio_error:
          anyOf:
          - type: number
          - type: 'null'
          title: Evid Ratio Error
          description: 'Of a point hypothesis: the standard error of the ratio''s logarithm.'
        evid_ratio_bound:
          anyOf:
          - type: string
            enum:
            - lower
            - upper
          - type: 'null'
          title: Evid Ratio Bound
          description: 'Set where the ratio is null and a bound is known: `upper` if it is at most `evid_ratio_limit`.'
        evid_ratio_limit:
          anyOf:
          - type: number
          - type: 'null'
          title: Evid Ratio Limit
        post_prob:
          anyOf:
          - type: number
          - type: 'null'
          title: Post Prob
          description: For a point hypothesis, from even prior odds.
        star:
          anyOf:
          - type: boolean
          - type: 'null'
          title: Star
          description: Whether `post_prob` is above 1 − alpha; for a point hypothesis, whether the interval leaves
            0 out.
      additionalProperties: false
      type: object
      required:
      - hypothesis
      - kind
      - level
      - estimate
      - est_error
      - lower
      - upper
      - probability
      title: Hypothesis
      description: The estimate is of the left side minus the right, or of the middle of an interval hypothesis.
    ImputationVerdict:
      properties:
        imputation:
          type: string
          title: Imputation
        ok:
          type: boolean
          title: Ok
        runs:
          type: integer
          title: Runs
        divergences:
          type: integer
          title: Divergences
        max_rhat:
          anyOf:
          - type: number
          - type: 'null'
          title: Max Rhat
        min_ess_bulk:
          anyOf:
          - type: number
          - type: 'null'
          title: Min Ess Bulk
        min_ess_tail:
          anyOf:
          - type: number
          - type: 'null'
          title: Min Ess Tail
      additionalProperties: false
      type: object
      required:
      - imputation
      - ok
      - runs
      - divergences
      - max_rhat
      - min_ess_bulk
      - min_ess_tail
      title: ImputationVerdict
      description: Of the chains of one imputed data set.
    Imputed:
      properties:
        converged:
          type: boolean
          title: Converged
          description: False if the sampler's diagnostics found a problem. The result is then not to be relied on.
        warnings:
          items:
            type: string
          type: array
          title: Warnings
          description: What to know before using the result.
        center:
          type: string
          enum:
          - mean
          - median
          title: Center
          description: What `estimate` is. `est_error` is the standard deviation for a mean, and the MAD for a median.
        interval:
          type: string
          enum:
          - equal_tailed
          - highest_density
          title: Interval
        probability:
          type: number
          title: Probability
          description: The share of the posterior between `lower` and `upper`.
        results:
          items:
            $ref: '#/components/schemas/ImputedValue'
          type: array
          title: Results
      additionalProperties: false
      type: object
      required:
      - converged
      - warnings
      - center
      - interval
      - probability
      - results
      title: Imputed
    ImputedValue:
      properties:
        name:
          type: string
          title: Name
          description: 'As in the draws: `Ymi_x[3]`, `Yl_x[3]` or `Xme_mex[3]`.'
        variable:
          type: string
          title: Variable
        row:
          type: integer
          title: Row
          description: Counted from 1 in the data. For a level, its first row.
        level:
          anyOf:
          - type: string
          - type: 'null'
          title: Level
          description: Of the group in `me(gr = )`.
        observed:
          anyOf:
          - type: number
          - type: 'null'
          title: Observed
          description: What was measured. Null if it is missing.
        estimate:
          anyOf:
          - type: number
          - type: 'null'
          title: Estimate
        est_error:
          anyOf:
          - type: number
          - type: 'null'
          title: Est Error
        lower:
          anyOf:
          - type: number
          - type: 'null'
          title: Lower
        upper:
          anyOf:
          - type: number
          - type: 'null'
          title: Upper
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
          description: Why a number is null.
      additionalProperties: false
      type: object
      required:
      - name
      - variable
      - row
      - level
      - observed
      - estimate
      - est_error
      - lower
      - upper
      title: ImputedValue
    Index:
      properties:
        name:
          type: string
          title: Name
        estimate:
          anyOf:
          - type: number
          - type: 'null'
          title: Estimate
        est_error:
          anyOf:
          - type: number
          - type: 'null'
          title: Est Error
        lower:
          anyOf:
          - type: number
          - type: 'null'
          title: Lower
        upper:
          anyOf:
          - type: number
          - type: 'null'
          title: Upper
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
          description: Why a number is null.
        pd:
          anyOf:
          - type: number
          - type: 'null'
          title: Pd
          description: 'The probability of direction: the share of the posterior on its more probable side of the
            null.'
        rope_lower:
          anyOf:
          - type: number
          - type: 'null'
          title: Rope Lower
        rope_upper:
          anyOf:
          - type: number
          - type: 'null'
          title: Rope Upper
        rope_basis:
          anyOf:
          - type: string
          - type: 'null'
          title: Rope Basis
          description: Where the ROPE comes from.
        rope_full:
          anyOf:
          - type: number
          - type: 'null'
          title: Rope Full
          description: The share of the posterior in the ROPE.
        rope_ci:
          anyOf:
          - type: number
          - type: 'null'
          title: Rope Ci
          description: The share of the interval from `lower` to `upper` that is in the ROPE.
        bf_point:
          anyOf:
          - type: number
          - type: 'null'
          title: Bf Point
          description: The Bayes factor against the point null.
        log_bf_point:
          anyOf:
          - type: number
          - type: 'null'
          title: Log Bf Point
        bf_point_error:
          anyOf:
          - type: number
          - type: 'null'
          title: Bf Point Error
          description: 'The Monte Carlo standard error of `log_bf_point`: 0.02 is about 2% of the Bayes factor.'
        bf_point_bound:
          anyOf:
          - type: string
            enum:
            - lower
            - upper
          - type: 'null'
          title: Bf Point Bound
          description: 'Set where `bf_point` is null and a bound is known: `lower` if it is at least `bf_point_limit`.'
        bf_point_limit:
          anyOf:
          - type: number
          - type: 'null'
          title: Bf Point Limit
        bf_rope:
          anyOf:
          - type: number
          - type: 'null'
          title: Bf Rope
          description: 'The Bayes factor against the ROPE: by how much the data raised the odds of being outside
            it.'
        log_bf_rope:
          anyOf:
          - type: number
          - type: 'null'
          title: Log Bf Rope
        bf_rope_error:
          anyOf:
          - type: number
          - type: 'null'
          title: Bf Rope Error
        bf_rope_bound:
          anyOf:
          - type: string
            enum:
            - lower
            - upper
          - type: 'null'
          title: Bf Rope Bound
        bf_rope_limit:
          anyOf:
          - type: number
          - type: 'null'
          title: Bf Rope Limit
      additionalProperties: false
      type: object
      required:
      - name
      - estimate
      - est_error
      - lower
      - upper
      - pd
      - rope_lower
      - rope_upper
      - rope_basis
      - rope_full
      - rope_ci
      - bf_point
      - log_bf_point
      - bf_point_error
      - bf_point_bound
      - bf_rope
      - log_bf_rope
      - bf_rope_error
      - bf_rope_bound
      title: Index
    Indices:
      properties:
        converged:
          type: boolean
          title: Converged
          description: False if the sampler's diagnostics found a problem. The result is then not to be relied on.
        warnings:
          items:
            type: string
          type: array
          title: Warnings
          description: What to know before using the result.
        center:
          type: string
          enum:
          - mean
          - median
          title: Center
          description: What `estimate` is. `est_error` is the standard deviation for a mean, and the MAD for a median.
        interval:
          type: string
          enum:
          - equal_tailed
          - highest_density
          title: Interval
        probability:
          type: number
          title: Probability
          description: The share of the posterior between `lower` and `upper`.
        'null':
          type: number
          title: 'Null'
        results:
          items:
            $ref: '#/components/schemas/Index'
          type: array
          title: Results
      additionalProperties: false
      type: object
      required:
      - converged
      - warnings
      - center
      - interval
      - probability
      - 'null'
      - results
      title: Indices
    IndicesRequest:
      properties:
        center:
          type: string
          enum:
          - mean
          - median
          title: Center
          description: The mean, with the standard deviation as its error; or the median, with the MAD.
          default: mean
        interval:
          type: string
          enum:
          - equal_tailed
          - highest_density
          title: Interval
          default: equal_tailed
        probability:
          type: number
          exclusiveMaximum: 1.0
          exclusiveMinimum: 0.0
          title: Probability
          description: The share of the posterior that the interval holds.
          default: 0.95
        parameters:
          anyOf:
          - items:
              type: string
            type: array
            maxItems: 2000
            minItems: 1
          - type: 'null'
          title: Parameters
          description: Names, or expressions such as `A1 + A1:G1`. The default is every population-level coefficient.
        rope:
          anyOf:
          - prefixItems:
            - type: number
            - type: number
            type: array
            maxItems: 2
            minItems: 2
          - type: 'null'
          title: Rope
          description: The region of practical equivalence. The default lies around `null`, on each parameter's
            scale.
        'null':
          type: number
          title: 'Null'
          description: The point that `pd` and `bf_point` are about.
          default: 0
        bayes_factors:
          type: boolean
          title: Bayes Factors
          description: Without them the answer is immediate.
          default: true
      additionalProperties: false
      type: object
      title: IndicesRequest
    JobPage:
      properties:
        items:
          items:
            $ref: '#/components/schemas/ListedJob'
          type: array
          title: Items
          description: Newest first.
        next:
          anyOf:
          - type: string
          - type: 'null'
          title: Next
          description: Pass it as `cursor` for the next page. Null on the last page.
      additionalProperties: false
      type: object
      required:
      - items
      - next
      title: JobPage
    JobState:
      properties:
        id:
          type: string
          title: Id
        kind:
          type: string
          title: Kind
          examples:
          - fit
        status:
          $ref: '#/components/schemas/JobStatus'
        progress:
          $ref: '#/components/schemas/Progress'
        error:
          anyOf:
          - $ref: '#/components/schemas/Problem'
          - type: 'null'
          description: Why it failed.
        attempts:
          type: integer
          title: Attempts
          description: How often a worker has taken it up.
        created_at:
          type: string
          format: date-time
          title: Created At
        started_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Started At
        finished_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Finished At
      additionalProperties: false
      type: object
      required:
      - id
      - kind
      - status
      - progress
      - error
      - attempts
      - created_at
      - started_at
      - finished_at
      title: JobState
    JobStatus:
      type: string
      enum:
      - queued
      - running
      - succeeded
      - failed
      - cancelled
      title: JobStatus
    Key:
      properties:
        project:
          type: string
          title: Project
          description: The name of the project that it opens.
        name:
          anyOf:
          - type: string
          - type: 'null'
          title: Name
        can_write:
          type: boolean
          title: Can Write
          description: False for a read-only key.
      additionalProperties: false
      type: object
      required:
      - project
      - name
      - can_write
      title: Key
    LeastSize:
      properties:
        hypothesis:
          type: string
          title: Hypothesis
        decision:
          type: string
          title: Decision
          description: 'What counts as a success: `star`, or the rule in words.'
        size:
          anyOf:
          - additionalProperties:
              type: integer
            type: object
          - type: 'null'
          title: Size
          description: Along the first of `sizes`, the least from which on the power is reached. Null if none is.
        held:
          additionalProperties:
            type: integer
          type: object
          title: Held
          description: The other sizes.
        interpolated:
          anyOf:
          - type: integer
          - type: 'null'
          title: Interpolated
          description: Where the power is reached between that size and the one before it.
      additionalProperties: false
      type: object
      required:
      - hypothesis
      - decision
      - size
      - held
      - interpolated
      title: LeastSize
    ListedJob:
      properties:
        id:
          type: string
          title: Id
        kind:
          type: string
          title: Kind
          examples:
          - fit
        status:
          $ref: '#/components/schemas/JobStatus'
        progress:
          $ref: '#/components/schemas/Progress'
        error:
          anyOf:
          - $ref: '#/components/schemas/Problem'
          - type: 'null'
          description: Why it failed.
        attempts:
          type: integer
          title: Attempts
          description: How often a worker has taken it up.
        created_at:
          type: string
          format: date-time
          title: Created At
        started_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Started At
        finished_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Finished At
        fit:
          anyOf:
          - type: string
          - type: 'null'
          title: Fit
          description: The fit that it asks about. Of a comparison, the first.
      additionalProperties: false
      type: object
      required:
      - id
      - kind
      - status
      - progress
      - error
      - attempts
      - created_at
      - started_at
      - finished_at
      - fit
      title: ListedJob
    LogLikelihood:
      properties:
        converged:
          type: boolean
          title: Converged
          description: False if the sampler's diagnostics found a problem. The result is then not to be relied on.
        warnings:
          items:
            type: string
          type: array
          title: Warnings
          description: What to know before using the result.
        draws:
          items:
            type: integer
          type: array
          title: Draws
          description: Counted from 1, chain after chain.
        rows:
          items:
            type: integer
          type: array
          title: Rows
          description: 'Counted from 1: in the data for the rows of the fit, and otherwise among the rows given.'
        values:
          items:
            items:
              anyOf:
              - type: number
              - type: 'null'
            type: array
          type: array
          title: Values
          description: For each draw, that of each row over all its responses. Null where the response is impossible.
      additionalProperties: false
      type: object
      required:
      - converged
      - warnings
      - draws
      - rows
      - values
      title: LogLikelihood
    LogLikelihoodRequest:
      properties:
        rows:
          anyOf:
          - items:
              additionalProperties:
                anyOf:
                - type: string
                - type: boolean
                - type: integer
                  exclusiveMaximum: 9.223372036854776e+18
                  minimum: -9.223372036854776e+18
                - type: number
                - type: 'null'
              type: object
            type: array
            maxItems: 100000
            minItems: 1
          - type: 'null'
          title: Rows
        dataset:
          anyOf:
          - type: string
          - type: 'null'
          title: Dataset
          description: 'The id or name of a data set. All its rows are used: the model''s filter does not apply.'
        version:
          anyOf:
          - type: integer
            maximum: 2147483647.0
            minimum: 1.0
          - type: 'null'
          title: Version
          description: Of `dataset`. The default is the latest.
        draws:
          anyOf:
          - type: integer
            minimum: 1.0
          - type: 'null'
          title: Draws
          description: Use at most this many draws, evenly spaced. The default is all.
      additionalProperties: false
      type: object
      title: LogLikelihoodRequest
      description: With neither `rows` nor `dataset`, the rows are those of the fit.
    Loo:
      properties:
        converged:
          type: boolean
          title: Converged
          description: False if the sampler's diagnostics found a problem. The result is then not to be relied on.
        warnings:
          items:
            type: string
          type: array
          title: Warnings
          description: What to know before using the result.
        rows:
          type: integer
          title: Rows
        observations:
          anyOf:
          - type: integer
          - type: 'null'
          title: Observations
          description: 'How many were predicted: the rows, or the sum of their weights where those are counts.'
        elpd:
          anyOf:
          - type: number
          - type: 'null'
          title: Elpd
          description: The expected log predictive density. Higher is better.
        se:
          anyOf:
          - type: number
          - type: 'null'
          title: Se
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
          description: Why `elpd` or `se` is null.
        p_loo:
          anyOf:
          - type: number
          - type: 'null'
          title: P Loo
          description: The effective number of parameters.
        p_loo_se:
          anyOf:
          - type: number
          - type: 'null'
          title: P Loo Se
        looic:
          anyOf:
          - type: number
          - type: 'null'
          title: Looic
          description: −2 elpd.
        mcse:
          anyOf:
          - type: number
          - type: 'null'
          title: Mcse
          description: The Monte Carlo error of elpd. Null if any Pareto k is above the threshold.
        pareto_k:
          $ref: '#/components/schemas/ParetoSummary'
        matched:
          items:
            type: integer
          type: array
          title: Matched
          description: The rows whose values come from moment matching, counted from 1 in the data.
          default: []
        pointwise:
          anyOf:
          - items:
              $ref: '#/components/schemas/LooRow'
            type: array
          - type: 'null'
          title: Pointwise
      additionalProperties: false
      type: object
      required:
      - converged
      - warnings
      - rows
      - elpd
      - se
      - reason
      - p_loo
      - p_loo_se
      - looic
      - mcse
      - pareto_k
      - pointwise
      title: Loo
    LooPit:
      properties:
        converged:
          type: boolean
          title: Converged
          description: False if the sampler's diagnostics found a problem. The result is then not to be relied on.
        warnings:
          items:
            type: string
          type: array
          title: Warnings
          description: What to know before using the result.
        response:
          type: string
          title: Response
        seed:
          type: integer
          title: Seed
        calibrated:
          type: boolean
          title: Calibrated
          description: Whether the curve stays inside the band.
        results:
          items:
            $ref: '#/components/schemas/PitPoint'
          type: array
          title: Results
        pointwise:
          anyOf:
          - items:
              $ref: '#/components/schemas/RowPit'
            type: array
          - type: 'null'
          title: Pointwise
      additionalProperties: false
      type: object
      required:
      - converged
      - warnings
      - response
      - seed
      - calibrated
      - results
      - pointwise
      title: LooPit
    LooPitPlot:
      properties:
        response:
          anyOf:
          - type: string
          - type: 'null'
          title: Response
          description: One of several responses. The default is the first.
        pointwise:
          type: boolean
          title: Pointwise
          description: Give each row's value too.
          default: false
        seed:
          type: integer
          maximum: 4294967295.0
          minimum: 0.0
          title: Seed
          default: 0
        plot:
          type: string
          const: loo_pit
          title: Plot
      additionalProperties: false
      type: object
      required:
      - plot
      title: LooPitPlot
      description: Whether the predictions of each row from the others are calibrated.
    LooPitRequest:
      properties:
        response:
          anyOf:
          - type: string
          - type: 'null'
          title: Response
          description: One of several responses. The default is the first.
        pointwise:
          type: boolean
          title: Pointwise
          description: Give each row's value too.
          default: false
        seed:
          type: integer
          maximum: 4294967295.0
          minimum: 0.0
          title: Seed
          default: 0
      additionalProperties: false
      type: object
      title: LooPitRequest
    LooRow:
      properties:
        row:
          type: integer
          title: Row
          description: Counted from 1 in the data.
        count:
          type: integer
          title: Count
          description: The observations that it stands for, where weights are counts. Its scores are sums over them.
          default: 1
        elpd:
          anyOf:
          - type: number
          - type: 'null'
          title: Elpd
        mcse:
          anyOf:
          - type: number
          - type: 'null'
          title: Mcse
        p_loo:
          anyOf:
          - type: number
          - type: 'null'
          title: P Loo
        pareto_k:
          anyOf:
          - type: number
          - type: 'null'
          title: Pareto K
          description: Null where no tail could be fitted. The row is then among `pareto_k.rows`, unless it needed
            none.
        ess:
          anyOf:
          - type: number
          - type: 'null'
          title: Ess
        matched:
          type: boolean
          title: Matched
          description: Whether its values come from moment matching.
          default: false
      additionalProperties: false
      type: object
      required:
      - row
      - elpd
      - mcse
      - p_loo
      - pareto_k
      - ess
      title: LooRow
    MarginalEstimate:
      properties:
        label:
          type: string
          title: Label
        values:
          additionalProperties:
            anyOf:
            - type: string
            - type: boolean
            - type: integer
              exclusiveMaximum: 9.223372036854776e+18
              minimum: -9.223372036854776e+18
            - type: number
            - type: 'null'
          type: object
          title: Values
          description: Of the columns that set the rows apart.
        response:
          type: string
          title: Response
        category:
          anyOf:
          - type: string
          - type: 'null'
          title: Category
        estimate:
          anyOf:
          - type: number
          - type: 'null'
          title: Estimate
        est_error:
          anyOf:
          - type: number
          - type: 'null'
          title: Est Error
        lower:
          anyOf:
          - type: number
          - type: 'null'
          title: Lower
        upper:
          anyOf:
          - type: number
          - type: 'null'
          title: Upper
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
          description: Why a number is null.
        prob_positive:
          anyOf:
          - type: number
          - type: 'null'
          title: Prob Positive
          description: The probability that it is above 0, or for a ratio above 1.
        draws:
          anyOf:
          - items:
              anyOf:
              - type: number
              - type: 'null'
            type: array
          - type: 'null'
          title: Draws
      additionalProperties: false
      type: object
      required:
      - label
      - values
      - response
      - category
      - estimate
      - est_error
      - lower
      - upper
      - prob_positive
      title: MarginalEstimate
    MarginalLikelihood:
      properties:
        converged:
          type: boolean
          title: Converged
          description: False if the sampler's diagnostics found a problem. The result is then not to be relied on.
        warnings:
          items:
            type: string
          type: array
          title: Warnings
          description: What to know before using the result.
        log_marginal_likelihood:
          anyOf:
          - type: number
          - type: 'null'
          title: Log Marginal Likelihood
        log_marginal_likelihood_error:
          anyOf:
          - type: number
          - type: 'null'
          title: Log Marginal Likelihood Error
          description: Its Monte Carlo standard error.
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
          description: Why they are null.
      additionalProperties: false
      type: object
      required:
      - converged
      - warnings
      title: MarginalLikelihood
    MarginalMeans:
      properties:
        converged:
          type: boolean
          title: Converged
          description: False if the sampler's diagnostics found a problem. The result is then not to be relied on.
        warnings:
          items:
            type: string
          type: array
          title: Warnings
          description: What to know before using the result.
        center:
          type: string
          enum:
          - mean
          - median
          title: Center
          description: What `estimate` is. `est_error` is the standard deviation for a mean, and the MAD for a median.
        interval:
          type: string
          enum:
          - equal_tailed
          - highest_density
          title: Interval
        probability:
          type: number
          title: Probability
          description: The share of the posterior between `lower` and `upper`.
        scale:
          type: string
          enum:
          - link
          - response
          - expected
          title: Scale
        dpar:
          anyOf:
          - type: string
          - type: 'null'
          title: Dpar
        slope:
          anyOf:
          - type: string
          - type: 'null'
          title: Slope
        ratios:
          type: boolean
          title: Ratios
        averaged_over:
          additionalProperties:
            items:
              anyOf:
              - type: string
              - type: boolean
              - type: integer
                exclusiveMaximum: 9.223372036854776e+18
                minimum: -9.223372036854776e+18
              - type: number
            type: array
          type: object
          title: Averaged Over
        held:
          additionalProperties:
            anyOf:
            - type: string
            - type: boolean
            - type: integer
              exclusiveMaximum: 9.223372036854776e+18
              minimum: -9.223372036854776e+18
            - type: number
          type: object
          title: Held
        nesting:
          additionalProperties:
            items:
              type: string
            type: array
          type: object
          title: Nesting
          description: For each nested factor, those that it is nested in. Only the combinations that exist are
            used.
          default: {}
        integrated:
          items:
            type: string
          type: array
          title: Integrated
          description: The groups that were integrated over.
          default: []
        means:
          items:
            $ref: '#/components/schemas/MarginalEstimate'
          type: array
          title: Means
        contrasts:
          items:
            $ref: '#/components/schemas/MarginalEstimate'
          type: array
          title: Contrasts
          description: Their `values` are those of `by`.
        hypotheses:
          items:
            $ref: '#/components/schemas/Hypothesis'
          type: array
          title: Hypotheses
          default: []
      additionalProperties: false
      type: object
      required:
      - converged
      - warnings
      - center
      - interval
      - probability
      - scale
      - dpar
      - slope
      - ratios
      - averaged_over
      - held
      - means
      - contrasts
      title: MarginalMeans
    MarginalMeansRequest:
      properties:
        center:
          type: string
          enum:
          - mean
          - median
          title: Center
          default: median
        interval:
          type: string
          enum:
          - equal_tailed
          - highest_density
          title: Interval
          default: highest_density
        probability:
          type: number
          exclusiveMaximum: 1.0
          exclusiveMinimum: 0.0
          title: Probability
          description: The share of the posterior that the interval holds.
          default: 0.95
        groups:
          anyOf:
          - type: boolean
          - type: string
          - items:
              type: string
            type: array
          title: Groups
          description: The group terms to use, as for predictions. Name the group in `variables`, `by` or `at`.
          default: false
        new_levels:
          anyOf:
          - type: string
            enum:
            - uncertainty
            - gaussian
            - old_levels
          - type: 'null'
          title: New Levels
          description: 'Allows levels of a group that are new or null. Their effects are those of a fitted level
            chosen anew

            for each draw (`uncertainty`) or once (`old_levels`), or come from the groups'' distribution

            (`gaussian`).'
        response:
          anyOf:
          - type: string
          - type: 'null'
          title: Response
          description: One of several responses. The default is all.
        draws:
          anyOf:
          - type: integer
            minimum: 2.0
          - type: 'null'
          title: Draws
          description: Use at most this many draws, evenly spaced. The default is all.
        seed:
          type: integer
          maximum: 4294967295.0
          minimum: 0.0
          title: Seed
          description: For simulated responses and new levels.
          default: 0
        integrate:
          anyOf:
          - type: boolean
          - items:
              type: string
            type: array
          title: Integrate
          description: 'Average over the whole population of new groups: for every group term, or for those of these
            groups.

            `groups` says what becomes of the others.'
          default: false
        dpar:
          anyOf:
          - type: string
          - type: 'null'
          title: Dpar
          description: A distributional parameter such as `sigma`, in place of the response.
        hypotheses:
          items:
            type: string
          type: array
          maxItems: 500
          title: Hypotheses
          description: 'About the means or averages: `b1` is the first row, `b2` the second, and so on.'
          default: []
          examples:
          - - b2 > b1
        alpha:
          type: number
          exclusiveMaximum: 0.5
          minimum: 1.0e-09
          title: Alpha
          description: Of the hypotheses. Their intervals hold 1 − alpha, and for one-sided tests 1 − 2 alpha.
          default: 0.05
        include_draws:
          type: boolean
          title: Include Draws
          description: Give each result's draws beside its summary.
          default: false
        variables:
          items:
            type: string
          type: array
          title: Variables
          description: The columns to give means for. With none, there is one grand mean.
          default: []
        by:
          items:
            type: string
          type: array
          title: By
          description: Columns within whose levels the contrasts are taken, which makes them simple effects.
          default: []
        at:
          additionalProperties:
            anyOf:
            - type: string
            - type: boolean
            - type: integer
              exclusiveMaximum: 9.223372036854776e+18
              minimum: -9.223372036854776e+18
            - type: number
            - items:
                anyOf:
                - type: string
                - type: boolean
                - type: integer
                  exclusiveMaximum: 9.223372036854776e+18
                  minimum: -9.223372036854776e+18
                - type: number
              type: array
              maxItems: 100000
              minItems: 1
          type: object
          title: At
          description: Values by column, in place of all of a factor's levels or of a number's mean.
          default: {}
        slope:
          anyOf:
          - type: string
          - type: 'null'
          title: Slope
          description: A numeric column. Its slope then takes the place of the mean.
        scale:
          type: string
          enum:
          - link
          - response
          - expected
          title: Scale
          description: '`link` averages the linear predictor, and `response` turns that average into a mean of the
            response,

            undoing a transform such as `log(y)`. `expected` averages the model''s means themselves.'
          default: link
        weights:
          type: string
          enum:
          - equal
          - proportional
          - cells
          title: Weights
          description: 'Of the levels that are averaged over: alike, by their frequency in the data, or in each
            cell.

            A row counts as often as the model''s `weights()` say.'
          default: equal
        contrasts:
          anyOf:
          - type: string
            enum:
            - pairwise
            - revpairwise
            - consecutive
            - reference
            - effect
          - additionalProperties:
              anyOf:
              - items:
                  type: number
                type: array
              - additionalProperties:
                  type: number
                type: object
            type: object
          - type: 'null'
          title: Contrasts
          description: A method, or by name a list of weights for the means, or weights by level.
        interaction:
          type: boolean
          title: Interaction
          description: Apply the method to each of `variables` in turn, which gives differences of differences.
          default: false
        ratios:
          type: boolean
          title: Ratios
          description: Divide in place of subtracting. On the scale of a logit link that gives odds ratios.
          default: false
        regrid:
          type: boolean
          title: Regrid
          description: 'Contrast the means as they are given. If false, contrast them on the link scale, and give
            ratios where

            that is a log or a logit, as emmeans does with `type = "response"`.'
          default: true
      additionalProperties: false
      type: object
      title: MarginalMeansRequest
    MeansPlot:
      properties:
        center:
          type: string
          enum:
          - mean
          - median
          title: Center
          default: median
        interval:
          type: string
          enum:
          - equal_tailed
          - highest_density
          title: Interval
          default: highest_density
        probability:
          type: number
          exclusiveMaximum: 1.0
          exclusiveMinimum: 0.0
          title: Probability
          description: The share of the posterior that the interval holds.
          default: 0.95
        groups:
          anyOf:
          - type: boolean
          - type: string
          - items:
              type: string
            type: array
          title: Groups
          description: The group terms to use, as for predictions. Name the group in `variables`, `by` or `at`.
          default: false
        new_levels:
          anyOf:
          - type: string
            enum:
            - uncertainty
            - gaussian
            - old_levels
          - type: 'null'
          title: New Levels
          description: 'Allows levels of a group that are new or null. Their effects are those of a fitted level
            chosen anew

            for each draw (`uncertainty`) or once (`old_levels`), or come from the groups'' distribution

            (`gaussian`).'
        response:
          anyOf:
          - type: string
          - type: 'null'
          title: Response
          description: One of several responses. The default is all.
        draws:
          anyOf:
          - type: integer
            minimum: 2.0
          - type: 'null'
          title: Draws
          description: Use at most this many draws, evenly spaced. The default is all.
        seed:
          type: integer
          maximum: 4294967295.0
          minimum: 0.0
          title: Seed
          description: For simulated responses and new levels.
          default: 0
        integrate:
          anyOf:
          - type: boolean
          - items:
              type: string
            type: array
          title: Integrate
          description: 'Average over the whole population of new groups: for every group term, or for those of these
            groups.

            `groups` says what becomes of the others.'
          default: false
        dpar:
          anyOf:
          - type: string
          - type: 'null'
          title: Dpar
          description: A distributional parameter such as `sigma`, in place of the response.
        hypotheses:
          items:
            type: string
          type: array
          maxItems: 500
          title: Hypotheses
          description: 'About the means or averages: `b1` is the first row, `b2` the second, and so on.'
          default: []
          examples:
          - - b2 > b1
        alpha:
          type: number
          exclusiveMaximum: 0.5
          minimum: 1.0e-09
          title: Alpha
          description: Of the hypotheses. Their intervals hold 1 − alpha, and for one-sided tests 1 − 2 alpha.
          default: 0.05
        include_draws:
          type: boolean
          title: Include Draws
          description: Give each result's draws beside its summary.
          default: false
        variables:
          items:
            type: string
          type: array
          title: Variables
          description: The columns to give means for. With none, there is one grand mean.
          default: []
        by:
          items:
            type: string
          type: array
          title: By
          description: Columns within whose levels the contrasts are taken, which makes them simple effects.
          default: []
        at:
          additionalProperties:
            anyOf:
            - type: string
            - type: boolean
            - type: integer
              exclusiveMaximum: 9.223372036854776e+18
              minimum: -9.223372036854776e+18
            - type: number
            - items:
                anyOf:
                - type: string
                - type: boolean
                - type: integer
                  exclusiveMaximum: 9.223372036854776e+18
                  minimum: -9.223372036854776e+18
                - type: number
              type: array
              maxItems: 100000
              minItems: 1
          type: object
          title: At
          description: Values by column, in place of all of a factor's levels or of a number's mean.
          default: {}
        slope:
          anyOf:
          - type: string
          - type: 'null'
          title: Slope
          description: A numeric column. Its slope then takes the place of the mean.
        scale:
          type: string
          enum:
          - link
          - response
          - expected
          title: Scale
          description: '`link` averages the linear predictor, and `response` turns that average into a mean of the
            response,

            undoing a transform such as `log(y)`. `expected` averages the model''s means themselves.'
          default: link
        weights:
          type: string
          enum:
          - equal
          - proportional
          - cells
          title: Weights
          description: 'Of the levels that are averaged over: alike, by their frequency in the data, or in each
            cell.

            A row counts as often as the model''s `weights()` say.'
          default: equal
        contrasts:
          anyOf:
          - type: string
            enum:
            - pairwise
            - revpairwise
            - consecutive
            - reference
            - effect
          - additionalProperties:
              anyOf:
              - items:
                  type: number
                type: array
              - additionalProperties:
                  type: number
                type: object
            type: object
          - type: 'null'
          title: Contrasts
          description: A method, or by name a list of weights for the means, or weights by level.
        interaction:
          type: boolean
          title: Interaction
          description: Apply the method to each of `variables` in turn, which gives differences of differences.
          default: false
        ratios:
          type: boolean
          title: Ratios
          description: Divide in place of subtracting. On the scale of a logit link that gives odds ratios.
          default: false
        regrid:
          type: boolean
          title: Regrid
          description: 'Contrast the means as they are given. If false, contrast them on the link scale, and give
            ratios where

            that is a log or a logit, as emmeans does with `type = "response"`.'
          default: true
        plot:
          type: string
          const: marginal_means
          title: Plot
      additionalProperties: false
      type: object
      required:
      - plot
      title: MeansPlot
      description: Marginal means, or their contrasts if any are asked for.
    Membership:
      properties:
        row:
          type: integer
          title: Row
          description: 'Counted from 1: in the data for the rows of the fit, and otherwise among the rows given.'
        response:
          type: string
          title: Response
        component:
          type: integer
          title: Component
          description: Counted from 1, as in `mu1`.
        estimate:
          anyOf:
          - type: number
          - type: 'null'
          title: Estimate
        est_error:
          anyOf:
          - type: number
          - type: 'null'
          title: Est Error
        lower:
          anyOf:
          - type: number
          - type: 'null'
          title: Lower
        upper:
          anyOf:
          - type: number
          - type: 'null'
          title: Upper
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
          description: Why a number is null.
        draws:
          anyOf:
          - items:
              anyOf:
              - type: number
              - type: 'null'
            type: array
          - type: 'null'
          title: Draws
      additionalProperties: false
      type: object
      required:
      - row
      - response
      - component
      - estimate
      - est_error
      - lower
      - upper
      title: Membership
      description: The estimate is of the probability that the row came from the component.
    Memberships:
      properties:
        converged:
          type: boolean
          title: Converged
          description: False if the sampler's diagnostics found a problem. The result is then not to be relied on.
        warnings:
          items:
            type: string
          type: array
          title: Warnings
          description: What to know before using the result.
        center:
          type: string
          enum:
          - mean
          - median
          title: Center
          description: What `estimate` is. `est_error` is the standard deviation for a mean, and the MAD for a median.
        interval:
          type: string
          enum:
          - equal_tailed
          - highest_density
          title: Interval
        probability:
          type: number
          title: Probability
          description: The share of the posterior between `lower` and `upper`.
        results:
          items:
            $ref: '#/components/schemas/Membership'
          type: array
          title: Results
      additionalProperties: false
      type: object
      required:
      - converged
      - warnings
      - center
      - interval
      - probability
      - results
      title: Memberships
    MembershipsRequest:
      properties:
        center:
          type: string
          enum:
          - mean
          - median
          title: Center
          description: The mean, with the standard deviation as its error; or the median, with the MAD.
          default: mean
        interval:
          type: string
          enum:
          - equal_tailed
          - highest_density
          title: Interval
          default: equal_tailed
        probability:
          type: number
          exclusiveMaximum: 1.0
          exclusiveMinimum: 0.0
          title: Probability
          description: The share of the posterior that the interval holds.
          default: 0.95
        groups:
          anyOf:
          - type: boolean
          - type: string
          - items:
              type: string
            type: array
          title: Groups
          description: 'The group terms to use: all, none, those of a formula such as `(1 | g)`, or those of these
            groups.'
          default: true
        new_levels:
          anyOf:
          - type: string
            enum:
            - uncertainty
            - gaussian
            - old_levels
          - type: 'null'
          title: New Levels
          description: 'Allows levels of a group that are new or null. Their effects are those of a fitted level
            chosen anew

            for each draw (`uncertainty`) or once (`old_levels`), or come from the groups'' distribution

            (`gaussian`).'
        response:
          anyOf:
          - type: string
          - type: 'null'
          title: Response
          description: One of several responses. The default is all.
        draws:
          anyOf:
          - type: integer
            minimum: 2.0
          - type: 'null'
          title: Draws
          description: Use at most this many draws, evenly spaced. The default is all.
        seed:
          type: integer
          maximum: 4294967295.0
          minimum: 0.0
          title: Seed
          description: For simulated responses and new levels.
          default: 0
        rows:
          anyOf:
          - items:
              additionalProperties:
                anyOf:
                - type: string
                - type: boolean
                - type: integer
                  exclusiveMaximum: 9.223372036854776e+18
                  minimum: -9.223372036854776e+18
                - type: number
                - type: 'null'
              type: object
            type: array
            maxItems: 100000
            minItems: 1
          - type: 'null'
          title: Rows
        dataset:
          anyOf:
          - type: string
          - type: 'null'
          title: Dataset
          description: 'The id or name of a data set. All its rows are used: the model''s filter does not apply.'
        version:
          anyOf:
          - type: integer
            maximum: 2147483647.0
            minimum: 1.0
          - type: 'null'
          title: Version
          description: Of `dataset`. The default is the latest.
        include_draws:
          type: boolean
          title: Include Draws
          description: Give each result's draws beside its summary.
          default: false
      additionalProperties: false
      type: object
      title: MembershipsRequest
      description: New rows need their response.
    ModeShare:
      properties:
        share:
          type: number
          title: Share
          description: Of the posterior's mass.
        parameters:
          additionalProperties:
            type: number
          type: object
          title: Parameters
          description: The values there of those parameters in which the modes differ most.
      additionalProperties: false
      type: object
      required:
      - share
      - parameters
      title: ModeShare
      description: One of several separate peaks of a posterior.
    ModelPage:
      properties:
        items:
          items:
            $ref: '#/components/schemas/StoredModel'
          type: array
          title: Items
          description: Newest first.
        next:
          anyOf:
          - type: string
          - type: 'null'
          title: Next
          description: Pass it as `cursor` for the next page. Null on the last page.
      additionalProperties: false
      type: object
      required:
      - items
      - next
      title: ModelPage
    ModelSpec:
      properties:
        formula:
          type: string
          title: Formula
          description: A brms formula.
          examples:
          - rt ~ condition + (condition | subject) + (1 | item)
        formulas:
          items:
            type: string
          type: array
          maxItems: 100
          title: Formulas
          description: 'Formulas for other parameters, such as `sigma ~ age`, or fixed values, such as `nu = 1`.
            Write

            `nlf(sigma ~ a * age)` for a non-linear one, and `lf(disc ~ 0 + g, cmc = FALSE)` to give one options.'
          default: []
        family:
          type: string
          title: Family
          default: gaussian
        link:
          anyOf:
          - type: string
          - type: 'null'
          title: Link
          description: The link of the mean. The default is the family's.
        links:
          additionalProperties:
            type: string
          type: object
          title: Links
          description: The links of other parameters that have a formula, by parameter.
          default: {}
        threshold:
          anyOf:
          - type: string
            enum:
            - flexible
            - equidistant
          - type: 'null'
          title: Threshold
          description: The spacing of an ordinal family's thresholds. The default is flexible.
        nonlinear:
          type: boolean
          title: Nonlinear
          description: Read `formula` as arithmetic on columns and on the parameters that `formulas` define.
          default: false
        cmc:
          type: boolean
          title: Cmc
          description: Whether, without an intercept, a factor in `formula` gets a coefficient for every level.
          default: true
        center:
          type: boolean
          title: Center
          description: Whether the columns of `formula` are centred. If not, its intercept is of class b.
          default: true
        sparse:
          type: boolean
          title: Sparse
          description: As in brms, this implies that `center` is false. It has no other effect.
          default: false
        decomp:
          type: string
          enum:
          - none
          - QR
          title: Decomp
          description: It has no effect, since coefficients are always sampled in uncorrelated coordinates.
          default: none
        responses:
          items:
            $ref: '#/components/schemas/ResponseSpec'
          type: array
          maxItems: 19
          title: Responses
          description: Further responses, each with its own formula and family. To share them, write `mvbind(a,
            b) ~ x`.
          default: []
        rescor:
          anyOf:
          - type: boolean
          - type: 'null'
          title: Rescor
          description: 'Whether the residuals of several responses are correlated. By default they are if all are
            gaussian, or

            all student.'
        mecor:
          type: boolean
          title: Mecor
          description: Whether the true values of several variables in `me()` are correlated.
          default: true
        priors:
          items:
            $ref: '#/components/schemas/PriorSpec'
          type: array
          maxItems: 5000
          title: Priors
          description: Priors that replace brms's defaults.
          default: []
        prior_only:
          type: boolean
          title: Prior Only
          description: Sample from the priors and ignore the response.
          default: false
        contrasts:
          anyOf:
          - type: string
            enum:
            - treatment
            - sum
            - helmert
            - successive
            - polynomial
          - additionalProperties:
              anyOf:
              - type: string
                enum:
                - treatment
                - sum
                - helmert
                - successive
                - polynomial
              - items:
                  items:
                    type: number
                  type: array
                type: array
              - additionalProperties:
                  items:
                    type: number
                  type: array
                type: object
            type: object
          - type: 'null'
          title: Contrasts
          description: 'One coding for all factors, or by column a coding, a matrix with a row for each level, or
            named

            weights. The default is what R stored with the factor; else treatment coding, or polynomial coding if
            it

            is ordered.'
        factors:
          additionalProperties:
            items:
              anyOf:
              - type: string
              - type: boolean
              - type: integer
              - type: number
            type: array
          type: object
          title: Factors
          description: Columns to treat as factors, each with its levels in order. An empty list keeps the usual
            order.
          default: {}
        knots:
          additionalProperties:
            items:
              type: number
            type: array
          type: object
          title: Knots
          description: By column, the knots of its smooths, or the two ends of a cyclic one.
          default: {}
        filter:
          anyOf:
          - type: string
          - type: 'null'
          title: Filter
          description: An R condition, such as `rt < 2000 & correct`. Only the rows where it is true are used.
        derived:
          additionalProperties:
            type: string
          type: object
          maxProperties: 200
          title: Derived
          description: 'New columns by name, each an R expression such as `center(age)`. They may build on one another,
            and

            one may replace the column that it is made from. New rows are given in the data''s own columns.'
          default: {}
        data2:
          additionalProperties:
            anyOf:
            - type: string
            - $ref: '#/components/schemas/DatasetVersion'
          type: object
          maxProperties: 20
          title: Data2
          description: 'The matrices that the formulas name, such as `A` in `gr(g, cov = A)`. Each is a data set
            whose first

            column and header hold the same labels.'
          default: {}
        imputations:
          anyOf:
          - type: string
          - type: 'null'
          title: Imputations
          description: 'A column that says which imputed data set each row is of. The model is fitted to each, and
            the draws

            are pooled, as by `brm_multiple()`. Rows where it is 0, the data before imputation, are left out.'
        units:
          anyOf:
          - $ref: '#/components/schemas/Units'
          - type: 'null'
          description: Keeps the coefficients in the units of an earlier fit. A schedule sets this for its runs.
      additionalProperties: false
      type: object
      required:
      - formula
      title: ModelSpec
      description: A model, with the preparation of its data. Only `formula` is required.
    NewWebhook:
      properties:
        url:
          type: string
          maxLength: 2000
          pattern: ^https?://[!-~]+$
          title: Url
          examples:
          - https://lab.example/hooks/bayesd
        events:
          items:
            $ref: '#/components/schemas/WebhookEvent'
          type: array
          title: Events
          description: The default is all.
          default: []
        id:
          type: string
          title: Id
        created_at:
          type: string
          format: date-time
          title: Created At
        disabled_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Disabled At
          description: When its receiver answered 410. It has been sent nothing since.
        secret:
          type: string
          title: Secret
          description: For checking signatures, as Standard Webhooks defines them. It is not shown again.
      additionalProperties: false
      type: object
      required:
      - url
      - id
      - created_at
      - secret
      title: NewWebhook
    Note:
      properties:
        code:
          type: string
          title: Code
        message:
          type: string
          title: Message
      additionalProperties: false
      type: object
      required:
      - code
      - message
      title: Note
      description: Something about the data or the model that is allowed, but may not be what was meant.
    Parameter:
      properties:
        name:
          type: string
          title: Name
        class:
          type: string
          title: Class
          description: '`b`, `bcs`, `sd`, `cor`, or a parameter of the family such as `sigma`.'
        coef:
          anyOf:
          - type: string
          - type: 'null'
          title: Coef
          description: 'The name without its prefixes: `A1`, `Intercept[2]`; for a correlation, `Intercept,x`.'
        term:
          anyOf:
          - type: string
          - type: 'null'
          title: Term
          description: 'The term of the formula: `A`.'
        level:
          anyOf:
          - type: string
          - type: 'null'
          title: Level
          description: 'What tells the term''s coefficients apart: a level, or the number of a contrast or threshold.'
        group:
          anyOf:
          - type: string
          - type: 'null'
          title: Group
        dpar:
          anyOf:
          - type: string
          - type: 'null'
          title: Dpar
        resp:
          anyOf:
          - type: string
          - type: 'null'
          title: Resp
        nlpar:
          anyOf:
          - type: string
          - type: 'null'
          title: Nlpar
        estimate:
          anyOf:
          - type: number
          - type: 'null'
          title: Estimate
        est_error:
          anyOf:
          - type: number
          - type: 'null'
          title: Est Error
        lower:
          anyOf:
          - type: number
          - type: 'null'
          title: Lower
        upper:
          anyOf:
          - type: number
          - type: 'null'
          title: Upper
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
          description: Why a number is null.
        rhat:
          anyOf:
          - type: number
          - type: 'null'
          title: Rhat
        ess_bulk:
          anyOf:
          - type: number
          - type: 'null'
          title: Ess Bulk
        ess_tail:
          anyOf:
          - type: number
          - type: 'null'
          title: Ess Tail
      additionalProperties: false
      type: object
      required:
      - name
      - class
      - estimate
      - est_error
      - lower
      - upper
      - rhat
      - ess_bulk
      - ess_tail
      title: Parameter
      description: One row of the summary.
    ParameterPlot:
      properties:
        center:
          type: string
          enum:
          - mean
          - median
          title: Center
          description: The mean, with the standard deviation as its error; or the median, with the MAD.
          default: mean
        interval:
          type: string
          enum:
          - equal_tailed
          - highest_density
          title: Interval
          default: equal_tailed
        probability:
          type: number
          exclusiveMaximum: 1.0
          exclusiveMinimum: 0.0
          title: Probability
          description: The share of the posterior that the interval holds.
          default: 0.95
        plot:
          type: string
          enum:
          - trace
          - rank
          - density
          - half_eye
          - intervals
          - pairs
          title: Plot
        parameters:
          items:
            type: string
          type: array
          maxItems: 200
          title: Parameters
          description: Names as in a hypothesis (`x`, `b_x`, `r_g[a,Intercept]`), or whole classes (`b`, `sd`, `cor`).
          default: []
      additionalProperties: false
      type: object
      required:
      - plot
      title: ParameterPlot
      description: The draws of some parameters.
    ParameterSensitivity:
      properties:
        name:
          type: string
          title: Name
        prior:
          anyOf:
          - type: number
          - type: 'null'
          title: Prior
          description: How far the posterior moves as the prior's power doubles, in cumulative Jensen-Shannon distance.
        likelihood:
          anyOf:
          - type: number
          - type: 'null'
          title: Likelihood
        diagnosis:
          anyOf:
          - type: string
            enum:
            - prior_data_conflict
            - weak_likelihood
          - type: 'null'
          title: Diagnosis
          description: A conflict if both are above the threshold, and a weak likelihood if only the prior is.
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
      additionalProperties: false
      type: object
      required:
      - name
      - prior
      - likelihood
      - diagnosis
      - reason
      title: ParameterSensitivity
    ParetoPlot:
      properties:
        plot:
          type: string
          const: pareto_k
          title: Plot
      additionalProperties: false
      type: object
      required:
      - plot
      title: ParetoPlot
      description: How much each row sways the fit.
    ParetoSummary:
      properties:
        threshold:
          type: number
          title: Threshold
          description: 'The k above which a row''s estimate is not reliable: 0.7, or less with under 2,200 draws.'
        good:
          type: integer
          title: Good
        bad:
          type: integer
          title: Bad
          description: Rows with k above the threshold, up to 1.
        very_bad:
          type: integer
          title: Very Bad
        rows:
          items:
            type: integer
          type: array
          title: Rows
          description: The rows above the threshold, counted from 1 in the data.
      additionalProperties: false
      type: object
      required:
      - threshold
      - good
      - bad
      - very_bad
      - rows
      title: ParetoSummary
    PitPoint:
      properties:
        pit:
          type: number
          title: Pit
        ecdf:
          type: number
          title: Ecdf
          description: The share of observations whose value is at most `pit`.
        lower:
          type: number
          title: Lower
          description: With `upper`, a band that holds the whole curve in 95% of samples of uniform values.
        upper:
          type: number
          title: Upper
      additionalProperties: false
      type: object
      required:
      - pit
      - ecdf
      - lower
      - upper
      title: PitPoint
    PointMass:
      properties:
        group:
          anyOf:
          - type: string
          - type: 'null'
          title: Group
        replicate:
          anyOf:
          - type: integer
          - type: 'null'
          title: Replicate
        value:
          type: number
          title: Value
          description: Of the response itself, before any transform.
        share:
          type: number
          title: Share
      additionalProperties: false
      type: object
      required:
      - group
      - replicate
      - value
      - share
      title: PointMass
    Power:
      properties:
        hypothesis:
          type: string
          title: Hypothesis
        decision:
          type: string
          title: Decision
          description: 'What counts as a success: `star`, or the rule in words.'
        size:
          additionalProperties:
            type: integer
          type: object
          title: Size
          description: One combination of the request's `sizes`.
        rows:
          type: integer
          title: Rows
        simulations:
          type: integer
          title: Simulations
          description: Those that are done.
        power:
          type: number
          title: Power
          description: The share of the simulations that succeeded.
        power_error:
          type: number
          title: Power Error
          description: Its Monte Carlo standard error.
        power_lower:
          type: number
          title: Power Lower
          description: Wilson's 95% interval.
        power_upper:
          type: number
          title: Power Upper
        sign_error:
          anyOf:
          - type: number
          - type: 'null'
          title: Sign Error
          description: The share of the successes whose estimate has the wrong sign (type S).
        exaggeration:
          anyOf:
          - type: number
          - type: 'null'
          title: Exaggeration
          description: The successes' mean absolute estimate, over their mean absolute true value (type M).
        true_value:
          anyOf:
          - type: number
          - type: 'null'
          title: True Value
          description: Its mean. Like the estimate, it is of a hypothesis's left side less its right.
        bias:
          anyOf:
          - type: number
          - type: 'null'
          title: Bias
          description: The mean of the estimate less the true value.
        probability:
          type: number
          title: Probability
          description: The share of the posterior in each simulation's interval.
        coverage:
          anyOf:
          - type: number
          - type: 'null'
          title: Coverage
          description: The share of the intervals that hold the true value.
        mean_width:
          anyOf:
          - type: number
          - type: 'null'
          title: Mean Width
        not_converged:
          type: number
          title: Not Converged
          description: The share of the simulations whose fit did not converge. They count by what they found.
        failed:
          type: number
          title: Failed
          description: The share that could not be fitted or decided. They count as no success.
      additionalProperties: false
      type: object
      required:
      - hypothesis
      - decision
      - size
      - rows
      - simulations
      - power
      - power_error
      - power_lower
      - power_upper
      - sign_error
      - exaggeration
      - true_value
      - bias
      - probability
      - coverage
      - mean_width
      - not_converged
      - failed
      title: Power
      description: Shares are from 0 to 1. A figure that needs the true value is null if the true model lacks it.
    PowerAnalysis:
      properties:
        id:
          type: string
          title: Id
        kind:
          type: string
          title: Kind
          examples:
          - fit
        status:
          $ref: '#/components/schemas/JobStatus'
        progress:
          $ref: '#/components/schemas/Progress'
        error:
          anyOf:
          - $ref: '#/components/schemas/Problem'
          - type: 'null'
          description: Why it failed.
        attempts:
          type: integer
          title: Attempts
          description: How often a worker has taken it up.
        created_at:
          type: string
          format: date-time
          title: Created At
        started_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Started At
        finished_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Finished At
        name:
          anyOf:
          - type: string
          - type: 'null'
          title: Name
        request:
          $ref: '#/components/schemas/PowerRequest'
          description: With its seed, the data set's id and version, and any stored models written out.
        results:
          items:
            $ref: '#/components/schemas/Power'
          type: array
          title: Results
        least_sizes:
          items:
            $ref: '#/components/schemas/LeastSize'
          type: array
          title: Least Sizes
        warnings:
          items:
            type: string
          type: array
          title: Warnings
      additionalProperties: false
      type: object
      required:
      - id
      - kind
      - status
      - progress
      - error
      - attempts
      - created_at
      - started_at
      - finished_at
      - name
      - request
      - results
      - least_sizes
      - warnings
      title: PowerAnalysis
      description: The results are of the simulations that are done, also after a cancellation.
    PowerPage:
      properties:
        items:
          items:
            $ref: '#/components/schemas/PowerState'
          type: array
          title: Items
          description: Newest first.
        next:
          anyOf:
          - type: string
          - type: 'null'
          title: Next
          description: Pass it as `cursor` for the next page. Null on the last page.
      additionalProperties: false
      type: object
      required:
      - items
      - next
      title: PowerPage
    PowerRequest:
      properties:
        dataset:
          anyOf:
          - type: string
          - type: 'null'
          title: Dataset
          description: The design, as a data set's id or name. It needs no response. The default is the rows of
            `fit`.
        version:
          anyOf:
          - type: integer
            maximum: 2147483647.0
            minimum: 1.0
          - type: 'null'
          title: Version
          description: Of `dataset`. The default is the latest.
        design:
          anyOf:
          - $ref: '#/components/schemas/StudyDesign'
          - type: 'null'
          description: The design as numbers of subjects and items, and factors, in place of a data set.
        sizes:
          additionalProperties:
            items:
              type: integer
              maximum: 1000000.0
              minimum: 1.0
            type: array
            minItems: 1
          type: object
          title: Sizes
          description: By group, the numbers of its levels to try; or `repeats` of a design, or `rows` of a data
            set.
          default: {}
        model:
          anyOf:
          - anyOf:
            - $ref: '#/components/schemas/ModelSpec'
            - type: string
            title: ModelOrId
          - type: 'null'
          title: Model
          description: What is fitted to each simulated data set. The default is the model of `fit`.
        truth:
          additionalProperties:
            type: number
          type: object
          title: Truth
          description: Values of parameters, under the summary's names.
          default: {}
        fit:
          anyOf:
          - type: string
          - type: 'null'
          title: Fit
          description: A fit whose model makes the data, with a draw of its posterior for all that `truth` leaves
            out.
        true_model:
          anyOf:
          - anyOf:
            - $ref: '#/components/schemas/ModelSpec'
            - type: string
            title: ModelOrId
          - type: 'null'
          title: True Model
          description: Without `fit`, the model that makes the data. The default is `model`.
        source:
          type: string
          enum:
          - posterior
          - prior
          title: Source
          description: With `prior`, what `truth` leaves out is drawn from the priors.
          default: posterior
        hypotheses:
          items:
            anyOf:
            - type: string
            - $ref: '#/components/schemas/Decision'
            title: HypothesisOrDecision
          type: array
          minItems: 1
          title: Hypotheses
        alpha:
          type: number
          exclusiveMaximum: 0.5
          minimum: 0.001
          title: Alpha
          description: 'As for a fit''s hypotheses: intervals hold 1 − alpha, and for one-sided tests 1 − 2 alpha.'
          default: 0.05
        interval:
          type: string
          enum:
          - equal_tailed
          - highest_density
          title: Interval
          default: equal_tailed
        wanted_power:
          type: number
          exclusiveMaximum: 1.0
          exclusiveMinimum: 0.0
          title: Wanted Power
          default: 0.8
        simulations:
          type: integer
          maximum: 100000.0
          minimum: 1.0
          title: Simulations
          description: At each size.
          default: 1000
        seed:
          anyOf:
          - type: integer
            maximum: 4294967295.0
            minimum: 0.0
          - type: 'null'
          title: Seed
        sampler:
          anyOf:
          - $ref: '#/components/schemas/Sampler'
          - type: 'null'
          description: For every fit. By default each has a brief run, and a usual fit only if that has trouble.
        name:
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]+$
          - type: 'null'
          title: Name
          description: A label for people.
      additionalProperties: false
      type: object
      required:
      - hypotheses
      title: PowerRequest
      examples:
      - design:
          between:
            person:
              arm:
              - control
              - drug
          groups:
            person: 40
        hypotheses:
        - armdrug > 0
        model:
          formula: y ~ arm
        simulations: 20
        sizes:
          person:
          - 40
          - 80
        truth:
          b_Intercept: 0
          b_armdrug: 0.6
          sigma: 1
    PowerState:
      properties:
        id:
          type: string
          title: Id
        kind:
          type: string
          title: Kind
          examples:
          - fit
        status:
          $ref: '#/components/schemas/JobStatus'
        progress:
          $ref: '#/components/schemas/Progress'
        error:
          anyOf:
          - $ref: '#/components/schemas/Problem'
          - type: 'null'
          description: Why it failed.
        attempts:
          type: integer
          title: Attempts
          description: How often a worker has taken it up.
        created_at:
          type: string
          format: date-time
          title: Created At
        started_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Started At
        finished_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Finished At
        name:
          anyOf:
          - type: string
          - type: 'null'
          title: Name
        request:
          $ref: '#/components/schemas/PowerRequest'
          description: With its seed, the data set's id and version, and any stored models written out.
      additionalProperties: false
      type: object
      required:
      - id
      - kind
      - status
      - progress
      - error
      - attempts
      - created_at
      - started_at
      - finished_at
      - name
      - request
      title: PowerState
    Prediction:
      properties:
        row:
          type: integer
          title: Row
          description: 'Counted from 1: in the data for the rows of the fit, and otherwise among the rows given.'
        values:
          anyOf:
          - additionalProperties:
              anyOf:
              - type: string
              - type: boolean
              - type: integer
                exclusiveMaximum: 9.223372036854776e+18
                minimum: -9.223372036854776e+18
              - type: number
            type: object
          - type: 'null'
          title: Values
          description: The row's place in a grid.
        response:
          type: string
          title: Response
        category:
          anyOf:
          - type: string
          - type: 'null'
          title: Category
          description: Of an ordinal or categorical response, whose predictions are probabilities by category.
        estimate:
          anyOf:
          - type: number
          - type: 'null'
          title: Estimate
        est_error:
          anyOf:
          - type: number
          - type: 'null'
          title: Est Error
        lower:
          anyOf:
          - type: number
          - type: 'null'
          title: Lower
        upper:
          anyOf:
          - type: number
          - type: 'null'
          title: Upper
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
          description: Why a number is null.
        draws:
          anyOf:
          - items:
              anyOf:
              - type: number
              - type: 'null'
            type: array
          - type: 'null'
          title: Draws
      additionalProperties: false
      type: object
      required:
      - row
      - response
      - category
      - estimate
      - est_error
      - lower
      - upper
      title: Prediction
    PredictionRequest:
      properties:
        center:
          type: string
          enum:
          - mean
          - median
          title: Center
          description: The mean, with the standard deviation as its error; or the median, with the MAD.
          default: mean
        interval:
          type: string
          enum:
          - equal_tailed
          - highest_density
          title: Interval
          default: equal_tailed
        probability:
          type: number
          exclusiveMaximum: 1.0
          exclusiveMinimum: 0.0
          title: Probability
          description: The share of the posterior that the interval holds.
          default: 0.95
        groups:
          anyOf:
          - type: boolean
          - type: string
          - items:
              type: string
            type: array
          title: Groups
          description: 'The group terms to use: all, none, those of a formula such as `(1 | g)`, or those of these
            groups.'
          default: true
        new_levels:
          anyOf:
          - type: string
            enum:
            - uncertainty
            - gaussian
            - old_levels
          - type: 'null'
          title: New Levels
          description: 'Allows levels of a group that are new or null. Their effects are those of a fitted level
            chosen anew

            for each draw (`uncertainty`) or once (`old_levels`), or come from the groups'' distribution

            (`gaussian`).'
        response:
          anyOf:
          - type: string
          - type: 'null'
          title: Response
          description: One of several responses. The default is all.
        draws:
          anyOf:
          - type: integer
            minimum: 2.0
          - type: 'null'
          title: Draws
          description: Use at most this many draws, evenly spaced. The default is all.
        seed:
          type: integer
          maximum: 4294967295.0
          minimum: 0.0
          title: Seed
          description: For simulated responses and new levels.
          default: 0
        rows:
          anyOf:
          - items:
              additionalProperties:
                anyOf:
                - type: string
                - type: boolean
                - type: integer
                  exclusiveMaximum: 9.223372036854776e+18
                  minimum: -9.223372036854776e+18
                - type: number
                - type: 'null'
              type: object
            type: array
            maxItems: 100000
            minItems: 1
          - type: 'null'
          title: Rows
        dataset:
          anyOf:
          - type: string
          - type: 'null'
          title: Dataset
          description: 'The id or name of a data set. All its rows are used: the model''s filter does not apply.'
        version:
          anyOf:
          - type: integer
            maximum: 2147483647.0
            minimum: 1.0
          - type: 'null'
          title: Version
          description: Of `dataset`. The default is the latest.
        include_draws:
          type: boolean
          title: Include Draws
          description: Give each result's draws beside its summary.
          default: false
        kind:
          type: string
          enum:
          - expected
          - predictive
          - linear
          title: Kind
          description: The mean of the response, a new response, or the linear predictor.
          default: expected
        dpar:
          anyOf:
          - type: string
          - type: 'null'
          title: Dpar
          description: A distributional parameter such as `sigma`, in place of the response.
        grid:
          anyOf:
          - additionalProperties:
              anyOf:
              - type: string
              - type: boolean
              - type: integer
                exclusiveMaximum: 9.223372036854776e+18
                minimum: -9.223372036854776e+18
              - type: number
              - items:
                  anyOf:
                  - type: string
                  - type: boolean
                  - type: integer
                    exclusiveMaximum: 9.223372036854776e+18
                    minimum: -9.223372036854776e+18
                  - type: number
                type: array
                maxItems: 100000
                minItems: 1
            type: object
          - type: 'null'
          title: Grid
          description: Values by column, to be crossed. Other numbers stay at their mean, and factors at their first
            level.
      additionalProperties: false
      type: object
      title: PredictionRequest
    Predictions:
      properties:
        converged:
          type: boolean
          title: Converged
          description: False if the sampler's diagnostics found a problem. The result is then not to be relied on.
        warnings:
          items:
            type: string
          type: array
          title: Warnings
          description: What to know before using the result.
        center:
          type: string
          enum:
          - mean
          - median
          title: Center
          description: What `estimate` is. `est_error` is the standard deviation for a mean, and the MAD for a median.
        interval:
          type: string
          enum:
          - equal_tailed
          - highest_density
          title: Interval
        probability:
          type: number
          title: Probability
          description: The share of the posterior between `lower` and `upper`.
        kind:
          type: string
          enum:
          - expected
          - predictive
          - linear
          title: Kind
        dpar:
          anyOf:
          - type: string
          - type: 'null'
          title: Dpar
        seed:
          type: integer
          title: Seed
        held:
          anyOf:
          - additionalProperties:
              anyOf:
              - type: string
              - type: boolean
              - type: integer
                exclusiveMaximum: 9.223372036854776e+18
                minimum: -9.223372036854776e+18
              - type: number
            type: object
          - type: 'null'
          title: Held
          description: The values of the columns that a grid does not vary.
        predictions:
          items:
            $ref: '#/components/schemas/Prediction'
          type: array
          title: Predictions
      additionalProperties: false
      type: object
      required:
      - converged
      - warnings
      - center
      - interval
      - probability
      - kind
      - dpar
      - seed
      - held
      - predictions
      title: Predictions
    Preview:
      properties:
        rows_used:
          type: integer
          title: Rows Used
        rows_dropped:
          type: integer
          title: Rows Dropped
          description: Rows that lack a value that the filter or the model needs.
        rows:
          $ref: '#/components/schemas/RowAccount'
        responses:
          items:
            $ref: '#/components/schemas/ResponsePreview'
          type: array
          title: Responses
        parameters:
          items:
            $ref: '#/components/schemas/Reported'
          type: array
          title: Parameters
          description: The rows that the summary will have.
        priors:
          items:
            $ref: '#/components/schemas/PriorInForce'
          type: array
          title: Priors
        contrasts:
          items:
            $ref: '#/components/schemas/ContrastPreview'
          type: array
          title: Contrasts
        groups:
          items:
            $ref: '#/components/schemas/GroupPreview'
          type: array
          title: Groups
        centers:
          additionalProperties:
            type: number
          type: object
          title: Centers
          description: 'By coefficient, the mean of its column. A prior of class Intercept is about the model at
            these values,

            and `b_Intercept` is the model where every column is 0.'
        inputs:
          items:
            type: string
          type: array
          title: Inputs
          description: The columns of the data that the model reads, and that new rows give.
        notes:
          items:
            $ref: '#/components/schemas/Note'
          type: array
          title: Notes
      additionalProperties: false
      type: object
      required:
      - rows_used
      - rows_dropped
      - rows
      - responses
      - parameters
      - priors
      - contrasts
      - groups
      - centers
      - inputs
      - notes
      title: Preview
    PriorEvidence:
      properties:
        prior:
          type: string
          title: Prior
        curve:
          type: string
          title: Curve
          description: The prior without its scale, such as `normal(0, scale)`.
        scale:
          anyOf:
          - type: number
          - type: 'null'
          title: Scale
        fitted:
          type: boolean
          title: Fitted
          description: Whether it is the fit's own prior.
        bf:
          anyOf:
          - type: number
          - type: 'null'
          title: Bf
          description: The Bayes factor against the null.
        log_bf:
          anyOf:
          - type: number
          - type: 'null'
          title: Log Bf
        bf_error:
          anyOf:
          - type: number
          - type: 'null'
          title: Bf Error
          description: 'The Monte Carlo standard error of `log_bf`: 0.02 is about 2% of the Bayes factor.'
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
      additionalProperties: false
      type: object
      required:
      - prior
      - curve
      - scale
      - fitted
      - bf
      - log_bf
      - bf_error
      - reason
      title: PriorEvidence
    PriorInForce:
      properties:
        parameter:
          type: string
          title: Parameter
        prior:
          type: string
          title: Prior
        class:
          type: string
          title: Class
        coef:
          type: string
          title: Coef
        group:
          type: string
          title: Group
        resp:
          type: string
          title: Resp
        dpar:
          type: string
          title: Dpar
        nlpar:
          type: string
          title: Nlpar
        lb:
          anyOf:
          - type: number
          - type: 'null'
          title: Lb
        ub:
          anyOf:
          - type: number
          - type: 'null'
          title: Ub
        source:
          type: string
          enum:
          - default
          - user
          title: Source
      additionalProperties: false
      type: object
      required:
      - parameter
      - prior
      - class
      - coef
      - group
      - resp
      - dpar
      - nlpar
      - lb
      - ub
      - source
      title: PriorInForce
    PriorSpec:
      properties:
        prior:
          type: string
          title: Prior
          description: A distribution in Stan's notation, such as `normal(0, 5)`; or `constant(1)`; or `flat`.
        class:
          type: string
          title: Class
          description: '`b`, `Intercept`, `sd`, `cor`, or a parameter of the family such as `sigma`.'
          default: b
        coef:
          type: string
          title: Coef
          description: 'One coefficient of the class, without a prefix: `x`, not `b_x`.'
          default: ''
        group:
          type: string
          title: Group
          description: One grouping factor, for classes `sd` and `cor`.
          default: ''
        dpar:
          type: string
          title: Dpar
          description: 'The parameter whose formula is meant, if not the main one: `sigma`.'
          default: ''
        nlpar:
          type: string
          title: Nlpar
          description: The non-linear parameter whose formula is meant.
          default: ''
        resp:
          type: string
          title: Resp
          description: The response that is meant, if there are several.
          default: ''
        lb:
          anyOf:
          - type: number
          - type: 'null'
          title: Lb
          description: A lower bound on the whole class.
        ub:
          anyOf:
          - type: number
          - type: 'null'
          title: Ub
          description: An upper bound on the whole class.
      additionalProperties: false
      type: object
      required:
      - prior
      title: PriorSpec
    Problem:
      properties:
        title:
          type: string
          title: Title
          examples:
          - Unprocessable Entity
        status:
          type: integer
          title: Status
          examples:
          - 422
        code:
          type: string
          title: Code
          description: Stable, for programs to act on.
          examples:
          - unknown_column
        detail:
          type: string
          title: Detail
          examples:
          - The data has no column 'conditon'.
        hint:
          anyOf:
          - type: string
          - type: 'null'
          title: Hint
          examples:
          - Did you mean 'condition'?
        place:
          anyOf:
          - $ref: '#/components/schemas/TextPlace'
          - type: 'null'
      additionalProperties: false
      type: object
      required:
      - title
      - status
      - code
      - detail
      title: Problem
      description: What went wrong, and the way out.
    ProgramDigests:
      properties:
        sha256:
          type: string
          title: Sha256
          description: Of the text that /fits/{id}/program gives.
        data_sha256:
          type: string
          title: Data Sha256
          description: Of the JSON that /fits/{id}/program/data gives.
      additionalProperties: false
      type: object
      required:
      - sha256
      - data_sha256
      title: ProgramDigests
    ProgramRequest:
      properties:
        program:
          type: string
          title: Program
          description: The text of a Stan program.
        data:
          additionalProperties: true
          type: object
          title: Data
          description: As in CmdStan's JSON files, with "NaN", "Inf" and "-Inf" in quotes.
        sampler:
          $ref: '#/components/schemas/Sampler'
        name:
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]+$
          - type: 'null'
          title: Name
          description: A label for people.
      additionalProperties: false
      type: object
      required:
      - program
      title: ProgramRequest
      examples:
      - data:
          N: 3
          y:
          - 1.2
          - 0.4
          - 2.1
        program: data { int N; vector[N] y; } parameters { real mu; } model { y ~ normal(mu, 1); }
    Progress:
      properties:
        stage:
          type: string
          title: Stage
          description: '`queued`, `compiling` (for CmdStan), `preparing`, `sampling`, `sampling again` (with safer

            settings), `storing` (while the object store fails) or `done`.'
          examples:
          - sampling
        fraction:
          type: number
          title: Fraction
          description: The share of the work that is done, from 0 to 1.
          default: 0
        seconds_left:
          anyOf:
          - type: number
          - type: 'null'
          title: Seconds Left
          description: An estimate, once there is enough to base one on.
        chains:
          items:
            $ref: '#/components/schemas/ChainProgress'
          type: array
          title: Chains
          default: []
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
          description: 'Why it waits: for a compiler that it did not ask for, or for the object store.'
      additionalProperties: false
      type: object
      required:
      - stage
      title: Progress
    R2:
      properties:
        estimate:
          anyOf:
          - type: number
          - type: 'null'
          title: Estimate
        est_error:
          anyOf:
          - type: number
          - type: 'null'
          title: Est Error
        lower:
          anyOf:
          - type: number
          - type: 'null'
          title: Lower
        upper:
          anyOf:
          - type: number
          - type: 'null'
          title: Upper
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
          description: Why a number is null.
        response:
          type: string
          title: Response
        draws:
          anyOf:
          - items:
              anyOf:
              - type: number
              - type: 'null'
            type: array
          - type: 'null'
          title: Draws
      additionalProperties: false
      type: object
      required:
      - estimate
      - est_error
      - lower
      - upper
      - response
      title: R2
    R2Request:
      properties:
        center:
          type: string
          enum:
          - mean
          - median
          title: Center
          description: The mean, with the standard deviation as its error; or the median, with the MAD.
          default: mean
        interval:
          type: string
          enum:
          - equal_tailed
          - highest_density
          title: Interval
          default: equal_tailed
        probability:
          type: number
          exclusiveMaximum: 1.0
          exclusiveMinimum: 0.0
          title: Probability
          description: The share of the posterior that the interval holds.
          default: 0.95
        groups:
          anyOf:
          - type: boolean
          - type: string
          - items:
              type: string
            type: array
          title: Groups
          description: 'The group terms to use: all, none, those of a formula such as `(1 | g)`, or those of these
            groups.'
          default: true
        new_levels:
          anyOf:
          - type: string
            enum:
            - uncertainty
            - gaussian
            - old_levels
          - type: 'null'
          title: New Levels
          description: 'Allows levels of a group that are new or null. Their effects are those of a fitted level
            chosen anew

            for each draw (`uncertainty`) or once (`old_levels`), or come from the groups'' distribution

            (`gaussian`).'
        response:
          anyOf:
          - type: string
          - type: 'null'
          title: Response
          description: One of several responses. The default is all.
        draws:
          anyOf:
          - type: integer
            minimum: 2.0
          - type: 'null'
          title: Draws
          description: Use at most this many draws, evenly spaced. The default is all.
        seed:
          type: integer
          maximum: 4294967295.0
          minimum: 0.0
          title: Seed
          description: For simulated responses and new levels.
          default: 0
        rows:
          anyOf:
          - items:
              additionalProperties:
                anyOf:
                - type: string
                - type: boolean
                - type: integer
                  exclusiveMaximum: 9.223372036854776e+18
                  minimum: -9.223372036854776e+18
                - type: number
                - type: 'null'
              type: object
            type: array
            maxItems: 100000
            minItems: 1
          - type: 'null'
          title: Rows
        dataset:
          anyOf:
          - type: string
          - type: 'null'
          title: Dataset
          description: 'The id or name of a data set. All its rows are used: the model''s filter does not apply.'
        version:
          anyOf:
          - type: integer
            maximum: 2147483647.0
            minimum: 1.0
          - type: 'null'
          title: Version
          description: Of `dataset`. The default is the latest.
        include_draws:
          type: boolean
          title: Include Draws
          description: Give each result's draws beside its summary.
          default: false
        loo:
          type: boolean
          title: Loo
          description: Predict each row from the others, by PSIS, as brms's `loo_R2` does. It does not reward overfitting.
          default: false
      additionalProperties: false
      type: object
      title: R2Request
      description: With `groups` false, only what the population-level terms explain counts.
    ReadOptions:
      properties:
        format:
          anyOf:
          - type: string
            enum:
            - csv
            - excel
            - parquet
            - spss
            - stata
            - rds
            - rdata
            - json
            - jsonl
            - binary
          - type: 'null'
          title: Format
          description: By default the file's name tells.
        sheet:
          anyOf:
          - type: string
          - type: 'null'
          title: Sheet
          description: The sheet of a workbook, or the data frame of an RData file.
        encoding:
          anyOf:
          - type: string
          - type: 'null'
          title: Encoding
          description: Needed for text that is not in UTF-8, UTF-16, UTF-32 or Windows-1252.
        delimiter:
          anyOf:
          - type: string
            pattern: ^([\t !#-~]|tab)$
          - type: 'null'
          title: Delimiter
          description: One character, or `tab`.
        quotes:
          anyOf:
          - type: boolean
          - type: 'null'
          title: Quotes
          description: Whether quotation marks enclose values. With false they are text like any other.
        decimal:
          anyOf:
          - type: string
            enum:
            - .
            - ','
          - type: 'null'
          title: Decimal
        header_row:
          anyOf:
          - type: integer
            maximum: 10000.0
            minimum: 0.0
          - type: 'null'
          title: Header Row
          description: The row of the file that names the columns, counted from 1. With 0 they are named V1, V2
            and so on.
        skip_after_header:
          anyOf:
          - type: integer
            maximum: 10000.0
            minimum: 0.0
          - type: 'null'
          title: Skip After Header
          description: Rows below the header that are not data, such as units.
        skip_footer:
          anyOf:
          - type: integer
            maximum: 10000.0
            minimum: 0.0
          - type: 'null'
          title: Skip Footer
          description: Rows at the end that are not data, such as totals.
        fill:
          type: boolean
          title: Fill
          description: Whether a line of text with too few fields just ends in empty cells.
          default: false
        missing:
          items:
            type: string
          type: array
          title: Missing
          description: Further codes for a missing value in every column.
          default: []
        labels:
          items:
            type: string
          type: array
          title: Labels
          description: Spellings of a missing value that are labels in every column of text, such as `NA`.
          default: []
        columns:
          additionalProperties:
            $ref: '#/components/schemas/Declaration'
          type: object
          title: Columns
      additionalProperties: false
      type: object
      title: ReadOptions
      description: How to read a file, and what its columns are.
    Reading:
      properties:
        format:
          type: string
          enum:
          - csv
          - excel
          - parquet
          - spss
          - stata
          - rds
          - rdata
          - json
          - jsonl
          - binary
          title: Format
        compression:
          anyOf:
          - type: string
            enum:
            - gzip
            - bzip2
            - xz
          - type: 'null'
          title: Compression
        sheet:
          anyOf:
          - type: string
          - type: 'null'
          title: Sheet
        sheets:
          anyOf:
          - items:
              type: string
            type: array
          - type: 'null'
          title: Sheets
        encoding:
          anyOf:
          - type: string
          - type: 'null'
          title: Encoding
        delimiter:
          anyOf:
          - type: string
          - type: 'null'
          title: Delimiter
        decimal:
          anyOf:
          - type: string
            enum:
            - .
            - ','
          - type: 'null'
          title: Decimal
        header_row:
          anyOf:
          - type: integer
          - type: 'null'
          title: Header Row
        date_formats:
          additionalProperties:
            type: string
          type: object
          title: Date Formats
          description: By column, how dates were written, unless as in ISO 8601.
        inherited:
          additionalProperties:
            anyOf:
            - type: string
            - type: boolean
            - type: integer
          type: object
          title: Inherited
          description: The options that were not given, and were taken from the data set.
        notes:
          items:
            type: string
          type: array
          title: Notes
          description: What was left out, renamed or taken as missing.
          default: []
      additionalProperties: false
      type: object
      required:
      - format
      title: Reading
      description: How a file was read. What does not apply to its format is null.
    RefitRequest:
      properties:
        threshold:
          anyOf:
          - type: number
            minimum: 0.0
          - type: 'null'
          title: Threshold
          description: Refit without one observation of each row whose Pareto k is above this. The default is that
            of LOO.
      additionalProperties: false
      type: object
      title: RefitRequest
    ReplicatedStatistic:
      properties:
        group:
          anyOf:
          - type: string
          - type: 'null'
          title: Group
        statistic:
          type: string
          title: Statistic
        replicate:
          type: integer
          title: Replicate
        value:
          anyOf:
          - type: number
          - type: 'null'
          title: Value
      additionalProperties: false
      type: object
      required:
      - group
      - statistic
      - replicate
      - value
      title: ReplicatedStatistic
    Reported:
      properties:
        name:
          type: string
          title: Name
        class:
          type: string
          title: Class
          description: '`b`, `bcs`, `sd`, `cor`, or a parameter of the family such as `sigma`.'
        coef:
          anyOf:
          - type: string
          - type: 'null'
          title: Coef
          description: 'The name without its prefixes: `A1`, `Intercept[2]`; for a correlation, `Intercept,x`.'
        term:
          anyOf:
          - type: string
          - type: 'null'
          title: Term
          description: 'The term of the formula: `A`.'
        level:
          anyOf:
          - type: string
          - type: 'null'
          title: Level
          description: 'What tells the term''s coefficients apart: a level, or the number of a contrast or threshold.'
        group:
          anyOf:
          - type: string
          - type: 'null'
          title: Group
        dpar:
          anyOf:
          - type: string
          - type: 'null'
          title: Dpar
        resp:
          anyOf:
          - type: string
          - type: 'null'
          title: Resp
        nlpar:
          anyOf:
          - type: string
          - type: 'null'
          title: Nlpar
      additionalProperties: false
      type: object
      required:
      - name
      - class
      title: Reported
      description: A row of the summary, with the parts of its name.
    Residual:
      properties:
        row:
          type: integer
          title: Row
          description: 'Counted from 1: in the data for the rows of the fit, and otherwise among the rows given.'
        values:
          anyOf:
          - additionalProperties:
              anyOf:
              - type: string
              - type: boolean
              - type: integer
                exclusiveMaximum: 9.223372036854776e+18
                minimum: -9.223372036854776e+18
              - type: number
            type: object
          - type: 'null'
          title: Values
          description: The row's place in a grid.
        response:
          type: string
          title: Response
        category:
          anyOf:
          - type: string
          - type: 'null'
          title: Category
          description: Of an ordinal or categorical response, whose predictions are probabilities by category.
        estimate:
          anyOf:
          - type: number
          - type: 'null'
          title: Estimate
        est_error:
          anyOf:
          - type: number
          - type: 'null'
          title: Est Error
        lower:
          anyOf:
          - type: number
          - type: 'null'
          title: Lower
        upper:
          anyOf:
          - type: number
          - type: 'null'
          title: Upper
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
          description: Why a number is null.
        draws:
          anyOf:
          - items:
              anyOf:
              - type: number
              - type: 'null'
            type: array
          - type: 'null'
          title: Draws
        observed:
          type: number
          title: Observed
          description: The response. For a category, 1 if the row is in it and otherwise 0.
      additionalProperties: false
      type: object
      required:
      - row
      - response
      - category
      - estimate
      - est_error
      - lower
      - upper
      - observed
      title: Residual
    Residuals:
      properties:
        converged:
          type: boolean
          title: Converged
          description: False if the sampler's diagnostics found a problem. The result is then not to be relied on.
        warnings:
          items:
            type: string
          type: array
          title: Warnings
          description: What to know before using the result.
        center:
          type: string
          enum:
          - mean
          - median
          title: Center
          description: What `estimate` is. `est_error` is the standard deviation for a mean, and the MAD for a median.
        interval:
          type: string
          enum:
          - equal_tailed
          - highest_density
          title: Interval
        probability:
          type: number
          title: Probability
          description: The share of the posterior between `lower` and `upper`.
        kind:
          type: string
          enum:
          - predictive
          - expected
          title: Kind
        pearson:
          type: boolean
          title: Pearson
        seed:
          type: integer
          title: Seed
        residuals:
          items:
            $ref: '#/components/schemas/Residual'
          type: array
          title: Residuals
      additionalProperties: false
      type: object
      required:
      - converged
      - warnings
      - center
      - interval
      - probability
      - kind
      - pearson
      - seed
      - residuals
      title: Residuals
    ResidualsRequest:
      properties:
        center:
          type: string
          enum:
          - mean
          - median
          title: Center
          description: The mean, with the standard deviation as its error; or the median, with the MAD.
          default: mean
        interval:
          type: string
          enum:
          - equal_tailed
          - highest_density
          title: Interval
          default: equal_tailed
        probability:
          type: number
          exclusiveMaximum: 1.0
          exclusiveMinimum: 0.0
          title: Probability
          description: The share of the posterior that the interval holds.
          default: 0.95
        groups:
          anyOf:
          - type: boolean
          - type: string
          - items:
              type: string
            type: array
          title: Groups
          description: 'The group terms to use: all, none, those of a formula such as `(1 | g)`, or those of these
            groups.'
          default: true
        new_levels:
          anyOf:
          - type: string
            enum:
            - uncertainty
            - gaussian
            - old_levels
          - type: 'null'
          title: New Levels
          description: 'Allows levels of a group that are new or null. Their effects are those of a fitted level
            chosen anew

            for each draw (`uncertainty`) or once (`old_levels`), or come from the groups'' distribution

            (`gaussian`).'
        response:
          anyOf:
          - type: string
          - type: 'null'
          title: Response
          description: One of several responses. The default is all.
        draws:
          anyOf:
          - type: integer
            minimum: 2.0
          - type: 'null'
          title: Draws
          description: Use at most this many draws, evenly spaced. The default is all.
        seed:
          type: integer
          maximum: 4294967295.0
          minimum: 0.0
          title: Seed
          description: For simulated responses and new levels.
          default: 0
        rows:
          anyOf:
          - items:
              additionalProperties:
                anyOf:
                - type: string
                - type: boolean
                - type: integer
                  exclusiveMaximum: 9.223372036854776e+18
                  minimum: -9.223372036854776e+18
                - type: number
                - type: 'null'
              type: object
            type: array
            maxItems: 100000
            minItems: 1
          - type: 'null'
          title: Rows
        dataset:
          anyOf:
          - type: string
          - type: 'null'
          title: Dataset
          description: 'The id or name of a data set. All its rows are used: the model''s filter does not apply.'
        version:
          anyOf:
          - type: integer
            maximum: 2147483647.0
            minimum: 1.0
          - type: 'null'
          title: Version
          description: Of `dataset`. The default is the latest.
        include_draws:
          type: boolean
          title: Include Draws
          description: Give each result's draws beside its summary.
          default: false
        kind:
          type: string
          enum:
          - predictive
          - expected
          title: Kind
          description: 'What is taken from the response: a simulated response, as in brms, or the mean.'
          default: predictive
        pearson:
          type: boolean
          title: Pearson
          description: Divide by the standard deviation of the row's simulated responses.
          default: false
      additionalProperties: false
      type: object
      title: ResidualsRequest
    ResponseModel:
      properties:
        response:
          type: string
          title: Response
        family:
          type: string
          title: Family
        links:
          additionalProperties:
            type: string
          type: object
          title: Links
          description: By parameter of the family.
        categories:
          items:
            type: string
          type: array
          title: Categories
          description: Of an ordinal or categorical response, in order; of a binary one, failure and success.
          default: []
      additionalProperties: false
      type: object
      required:
      - response
      - family
      - links
      title: ResponseModel
    ResponsePreview:
      properties:
        name:
          type: string
          title: Name
        family:
          type: string
          title: Family
        links:
          additionalProperties:
            type: string
          type: object
          title: Links
          description: By parameter, for each that has a formula.
        categories:
          items:
            type: string
          type: array
          title: Categories
          description: Of an ordinal or categorical response, in order; of a binary one, failure and success.
      additionalProperties: false
      type: object
      required:
      - name
      - family
      - links
      - categories
      title: ResponsePreview
    ResponseSpec:
      properties:
        formula:
          type: string
          title: Formula
          description: A brms formula.
          examples:
          - rt ~ condition + (condition | subject) + (1 | item)
        formulas:
          items:
            type: string
          type: array
          maxItems: 100
          title: Formulas
          description: 'Formulas for other parameters, such as `sigma ~ age`, or fixed values, such as `nu = 1`.
            Write

            `nlf(sigma ~ a * age)` for a non-linear one, and `lf(disc ~ 0 + g, cmc = FALSE)` to give one options.'
          default: []
        family:
          type: string
          title: Family
          default: gaussian
        link:
          anyOf:
          - type: string
          - type: 'null'
          title: Link
          description: The link of the mean. The default is the family's.
        links:
          additionalProperties:
            type: string
          type: object
          title: Links
          description: The links of other parameters that have a formula, by parameter.
          default: {}
        threshold:
          anyOf:
          - type: string
            enum:
            - flexible
            - equidistant
          - type: 'null'
          title: Threshold
          description: The spacing of an ordinal family's thresholds. The default is flexible.
        nonlinear:
          type: boolean
          title: Nonlinear
          description: Read `formula` as arithmetic on columns and on the parameters that `formulas` define.
          default: false
        cmc:
          type: boolean
          title: Cmc
          description: Whether, without an intercept, a factor in `formula` gets a coefficient for every level.
          default: true
        center:
          type: boolean
          title: Center
          description: Whether the columns of `formula` are centred. If not, its intercept is of class b.
          default: true
        sparse:
          type: boolean
          title: Sparse
          description: As in brms, this implies that `center` is false. It has no other effect.
          default: false
        decomp:
          type: string
          enum:
          - none
          - QR
          title: Decomp
          description: It has no effect, since coefficients are always sampled in uncorrelated coordinates.
          default: none
      additionalProperties: false
      type: object
      required:
      - formula
      title: ResponseSpec
      description: 'One response and how it is modelled: what brms''s `bf()` holds.'
    RowAccount:
      properties:
        total:
          type: integer
          title: Total
        filtered:
          type: integer
          title: Filtered
          description: Those of which the filter is false.
        dropped:
          type: integer
          title: Dropped
          description: Those that lack a value that the filter or the model needs.
        used:
          type: integer
          title: Used
        missing:
          additionalProperties:
            type: integer
          type: object
          title: Missing
          description: By column, how many of the dropped rows lack it. A row may count for several.
      additionalProperties: false
      type: object
      required:
      - total
      - filtered
      - dropped
      - used
      - missing
      title: RowAccount
      description: What became of the data's rows.
    RowPit:
      properties:
        row:
          type: integer
          title: Row
          description: Counted from 1 in the data.
        pit:
          type: number
          title: Pit
          description: Of a row that is a count, that of one of its observations.
      additionalProperties: false
      type: object
      required:
      - row
      - pit
      title: RowPit
    Rows:
      properties:
        total:
          type: integer
          title: Total
        offset:
          type: integer
          title: Offset
        columns:
          items:
            type: string
          type: array
          title: Columns
        rows:
          items:
            additionalProperties:
              anyOf:
              - type: string
              - type: boolean
              - type: integer
              - type: number
              - type: 'null'
            type: object
          type: array
          title: Rows
          description: Null is missing. An infinite number is the text `Inf` or `-Inf`.
      additionalProperties: false
      type: object
      required:
      - total
      - offset
      - columns
      - rows
      title: Rows
    Run:
      properties:
        rows_used:
          anyOf:
          - type: integer
          - type: 'null'
          title: Rows Used
        converged:
          anyOf:
          - type: boolean
          - type: 'null'
          title: Converged
        flags:
          items:
            $ref: '#/components/schemas/Flag'
          type: array
          title: Flags
          description: What differs from the last run that had estimates.
          default: []
        error:
          anyOf:
          - $ref: '#/components/schemas/Problem'
          - type: 'null'
        schedule:
          type: string
          title: Schedule
        number:
          type: integer
          title: Number
          description: Counted from 1.
        trigger:
          type: string
          enum:
          - created
          - cron
          - version
          - manual
          title: Trigger
        status:
          $ref: '#/components/schemas/RunStatus'
          description: '`unchanged` if the data equals that of the last run, whose fit then stands.'
        version:
          type: integer
          title: Version
          description: Of the data set.
        fit:
          anyOf:
          - type: string
          - type: 'null'
          title: Fit
        fit_deleted:
          type: boolean
          title: Fit Deleted
          description: Whether `fit` has been deleted since. The history keeps its estimates.
          default: false
        created_at:
          type: string
          format: date-time
          title: Created At
        finished_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Finished At
      additionalProperties: false
      type: object
      required:
      - schedule
      - number
      - trigger
      - status
      - version
      - fit
      - created_at
      - finished_at
      title: Run
    RunPage:
      properties:
        items:
          items:
            $ref: '#/components/schemas/Run'
          type: array
          title: Items
          description: Newest first.
        next:
          anyOf:
          - type: string
          - type: 'null'
          title: Next
          description: Pass it as `cursor` for the next page. Null on the last page.
      additionalProperties: false
      type: object
      required:
      - items
      - next
      title: RunPage
    RunStatus:
      type: string
      enum:
      - queued
      - running
      - succeeded
      - unchanged
      - failed
      title: RunStatus
    Sampler:
      properties:
        chains:
          type: integer
          maximum: 64.0
          minimum: 1.0
          title: Chains
          default: 4
        draws:
          type: integer
          maximum: 1000000.0
          minimum: 1.0
          title: Draws
          description: Draws kept from each chain, after warm-up and thinning.
          default: 1000
        warmup:
          anyOf:
          - type: integer
            maximum: 100000.0
            minimum: 20.0
          - type: 'null'
          title: Warmup
        thin:
          type: integer
          maximum: 1000.0
          minimum: 1.0
          title: Thin
          default: 1
        seed:
          anyOf:
          - type: integer
            maximum: 4294967295.0
            minimum: 0.0
          - type: 'null'
          title: Seed
        adapt_delta:
          anyOf:
          - type: number
            exclusiveMaximum: 1.0
            exclusiveMinimum: 0.0
          - type: 'null'
          title: Adapt Delta
        max_treedepth:
          anyOf:
          - type: integer
            maximum: 20.0
            minimum: 1.0
          - type: 'null'
          title: Max Treedepth
        engine:
          anyOf:
          - type: string
            enum:
            - interpreter
            - cmdstan
          - type: 'null'
          title: Engine
          description: What runs the Stan program; by default the service's choice. `cmdstan` may wait for the compiler.
      additionalProperties: false
      type: object
      title: Sampler
      description: Sampler settings. Those left out are chosen by the service, and made safer if the fit needs it.
    SamplingProblem:
      properties:
        code:
          type: string
          enum:
          - rhat
          - ess
          - divergences
          - tree_depth
          - ebfmi
          - modes
          title: Code
        message:
          type: string
          title: Message
        advice:
          type: string
          title: Advice
      additionalProperties: false
      type: object
      required:
      - code
      - message
      - advice
      title: SamplingProblem
    ScaledEstimate:
      properties:
        name:
          type: string
          title: Name
        component:
          type: string
          enum:
          - prior
          - likelihood
          title: Component
        power:
          type: number
          title: Power
        estimate:
          anyOf:
          - type: number
          - type: 'null'
          title: Estimate
          description: The posterior mean, if the component were raised to that power.
        est_error:
          anyOf:
          - type: number
          - type: 'null'
          title: Est Error
        reliable:
          type: boolean
          title: Reliable
          description: False if the power is too far from 1 for the draws to tell.
      additionalProperties: false
      type: object
      required:
      - name
      - component
      - power
      - estimate
      - est_error
      - reliable
      title: ScaledEstimate
    Schedule:
      properties:
        hypotheses:
          items:
            type: string
          type: array
          maxItems: 100
          title: Hypotheses
          default: []
        effects:
          patternProperties:
            ^[^\x00-\x1f]+$:
              $ref: '#/components/schemas/MarginalMeansRequest'
          propertyNames:
            maxLength: 200
            minLength: 1
          type: object
          maxProperties: 20
          title: Effects
          description: Under names of your choice, requests for marginal means, their contrasts, or slopes.
        watch:
          items:
            $ref: '#/components/schemas/Watch'
          type: array
          maxItems: 100
          title: Watch
          default: []
        name:
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]+$
          - type: 'null'
          title: Name
        cron:
          anyOf:
          - type: string
            maxLength: 200
          - type: 'null'
          title: Cron
          description: Minute, hour, day of the month, month and day of the week.
        timezone:
          type: string
          maxLength: 100
          title: Timezone
          description: The IANA name of the time zone that `cron` is in.
          default: UTC
        fixed_units:
          type: boolean
          title: Fixed Units
          description: Keep the first run's centres, spreads and reference levels, so that the history is in one
            unit.
          default: true
        dataset:
          type: string
          title: Dataset
        model:
          $ref: '#/components/schemas/ModelSpec'
        sampler:
          $ref: '#/components/schemas/Sampler'
          description: With one seed for all runs.
        on_new_version:
          type: boolean
          title: On New Version
        id:
          type: string
          title: Id
        paused:
          type: boolean
          title: Paused
        cron_in_words:
          anyOf:
          - type: string
          - type: 'null'
          title: Cron In Words
          description: Such as `At 06:00 on Monday`.
        next_run_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Next Run At
          description: The next time of `cron`.
        last_run:
          anyOf:
          - $ref: '#/components/schemas/Run'
          - type: 'null'
        created_at:
          type: string
          format: date-time
          title: Created At
      additionalProperties: false
      type: object
      required:
      - dataset
      - model
      - sampler
      - on_new_version
      - id
      - paused
      - cron_in_words
      - next_run_at
      - last_run
      - created_at
      title: Schedule
    SchedulePage:
      properties:
        items:
          items:
            $ref: '#/components/schemas/Schedule'
          type: array
          title: Items
          description: Newest first.
        next:
          anyOf:
          - type: string
          - type: 'null'
          title: Next
          description: Pass it as `cursor` for the next page. Null on the last page.
      additionalProperties: false
      type: object
      required:
      - items
      - next
      title: SchedulePage
    ScheduleRequest:
      properties:
        hypotheses:
          items:
            type: string
          type: array
          maxItems: 100
          title: Hypotheses
          default: []
        effects:
          patternProperties:
            ^[^\x00-\x1f]+$:
              $ref: '#/components/schemas/MarginalMeansRequest'
          propertyNames:
            maxLength: 200
            minLength: 1
          type: object
          maxProperties: 20
          title: Effects
          description: Under names of your choice, requests for marginal means, their contrasts, or slopes.
        watch:
          items:
            $ref: '#/components/schemas/Watch'
          type: array
          maxItems: 100
          title: Watch
          default: []
        name:
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]+$
          - type: 'null'
          title: Name
        cron:
          anyOf:
          - type: string
            maxLength: 200
          - type: 'null'
          title: Cron
          description: Minute, hour, day of the month, month and day of the week.
        timezone:
          type: string
          maxLength: 100
          title: Timezone
          description: The IANA name of the time zone that `cron` is in.
          default: UTC
        fixed_units:
          type: boolean
          title: Fixed Units
          description: Keep the first run's centres, spreads and reference levels, so that the history is in one
            unit.
          default: true
        dataset:
          type: string
          title: Dataset
          description: A data set's id or name.
        model:
          anyOf:
          - $ref: '#/components/schemas/ModelSpec'
          - type: string
          title: ModelOrId
          description: A model, or the id of a stored one, which is copied.
        sampler:
          $ref: '#/components/schemas/Sampler'
        on_new_version:
          anyOf:
          - type: boolean
          - type: 'null'
          title: On New Version
          description: Whether each new version of the data set starts a run. By default, only if there is no `cron`.
      additionalProperties: false
      type: object
      required:
      - dataset
      - model
      title: ScheduleRequest
      examples:
      - cron: 0 6 * * mon
        dataset: stroop
        model:
          family: lognormal
          formula: rt ~ condition + (condition | subject)
        name: Stroop effect
        timezone: Europe/Berlin
        watch:
        - hypothesis: conditionincongruent > 0
          threshold: 0.99
    Sensitivity:
      properties:
        converged:
          type: boolean
          title: Converged
          description: False if the sampler's diagnostics found a problem. The result is then not to be relied on.
        warnings:
          items:
            type: string
          type: array
          title: Warnings
          description: What to know before using the result.
        threshold:
          type: number
          title: Threshold
        results:
          items:
            $ref: '#/components/schemas/ParameterSensitivity'
          type: array
          title: Results
        scaled:
          items:
            $ref: '#/components/schemas/ScaledEstimate'
          type: array
          title: Scaled
      additionalProperties: false
      type: object
      required:
      - converged
      - warnings
      - threshold
      - results
      - scaled
      title: Sensitivity
    SensitivityRequest:
      properties:
        parameters:
          anyOf:
          - items:
              type: string
            type: array
            maxItems: 2000
            minItems: 1
          - type: 'null'
          title: Parameters
          description: Names or expressions. The default is the summary's parameters.
        powers:
          items:
            type: number
            maximum: 100.0
            exclusiveMinimum: 0.0
          type: array
          maxItems: 20
          title: Powers
          description: For `scaled`. A power below 1 weakens the prior or the likelihood, and one above strengthens
            it.
          default:
          - 0.8
          - 1.25
        threshold:
          type: number
          exclusiveMinimum: 0.0
          title: Threshold
          description: The sensitivity above which a diagnosis is given.
          default: 0.05
      additionalProperties: false
      type: object
      title: SensitivityRequest
    SimulatedValue:
      properties:
        simulation:
          type: integer
          title: Simulation
          description: From 1.
        row:
          type: integer
          title: Row
          description: 'Counted from 1: in the data for the rows of the fit, and otherwise among the rows given.


            A row whose weight is a count comes that many times.'
        values:
          additionalProperties:
            anyOf:
            - type: string
            - type: boolean
            - type: integer
              exclusiveMaximum: 9.223372036854776e+18
              minimum: -9.223372036854776e+18
            - type: number
            - type: 'null'
          type: object
          title: Values
          description: The row's columns that the model reads.
          default: {}
        response:
          type: string
          title: Response
        value:
          anyOf:
          - type: string
          - type: boolean
          - type: integer
            exclusiveMaximum: 9.223372036854776e+18
            minimum: -9.223372036854776e+18
          - type: number
          - type: 'null'
          title: Value
          description: Null if it is too large for a number, as wide priors can make it.
      additionalProperties: false
      type: object
      required:
      - simulation
      - row
      - response
      - value
      title: SimulatedValue
    SimulationRequest:
      properties:
        rows:
          anyOf:
          - items:
              additionalProperties:
                anyOf:
                - type: string
                - type: boolean
                - type: integer
                  exclusiveMaximum: 9.223372036854776e+18
                  minimum: -9.223372036854776e+18
                - type: number
                - type: 'null'
              type: object
            type: array
            maxItems: 100000
            minItems: 1
          - type: 'null'
          title: Rows
        dataset:
          anyOf:
          - type: string
          - type: 'null'
          title: Dataset
          description: 'The id or name of a data set. All its rows are used: the model''s filter does not apply.'
        version:
          anyOf:
          - type: integer
            maximum: 2147483647.0
            minimum: 1.0
          - type: 'null'
          title: Version
          description: Of `dataset`. The default is the latest.
        design:
          anyOf:
          - $ref: '#/components/schemas/StudyDesign'
          - type: 'null'
          description: Rows from numbers of subjects and items, and factors. All its groups' levels are new.
        source:
          type: string
          enum:
          - posterior
          - prior
          title: Source
          default: posterior
        truth:
          additionalProperties:
            type: number
          type: object
          title: Truth
          description: Values of parameters, under the summary's names, in place of their draws.
          default: {}
        count:
          type: integer
          maximum: 20000.0
          minimum: 1.0
          title: Count
          description: The number of data sets. Each comes from one draw of the parameters.
          default: 1
        group_effects:
          type: string
          enum:
          - fitted
          - new
          title: Group Effects
          description: '`new` draws every level''s effects afresh, as for a new study.'
          default: fitted
        seed:
          type: integer
          maximum: 4294967295.0
          minimum: 0.0
          title: Seed
          default: 0
      additionalProperties: false
      type: object
      title: SimulationRequest
      description: Without `rows`, `dataset` or `design`, the rows are those of the fit. Levels of a group may be
        new.
    Simulations:
      properties:
        converged:
          type: boolean
          title: Converged
          description: False if the sampler's diagnostics found a problem. The result is then not to be relied on.
        warnings:
          items:
            type: string
          type: array
          title: Warnings
          description: What to know before using the result.
        source:
          type: string
          enum:
          - posterior
          - prior
          title: Source
        seed:
          type: integer
          title: Seed
        results:
          items:
            $ref: '#/components/schemas/SimulatedValue'
          type: array
          title: Results
        parameters:
          items:
            $ref: '#/components/schemas/TrueParameter'
          type: array
          title: Parameters
      additionalProperties: false
      type: object
      required:
      - converged
      - warnings
      - source
      - seed
      - results
      - parameters
      title: Simulations
    SmoothsPlot:
      properties:
        center:
          type: string
          enum:
          - mean
          - median
          title: Center
          default: median
        interval:
          type: string
          enum:
          - equal_tailed
          - highest_density
          title: Interval
          default: equal_tailed
        probability:
          type: number
          exclusiveMaximum: 1.0
          exclusiveMinimum: 0.0
          title: Probability
          description: The share of the posterior that the interval holds.
          default: 0.95
        smooths:
          anyOf:
          - items:
              type: string
            type: array
            maxItems: 200
            minItems: 1
          - type: 'null'
          title: Smooths
          description: As in the formula, with or without their options. The default is all, of every formula.
          examples:
          - - s(x)
        at:
          additionalProperties:
            anyOf:
            - type: string
            - type: boolean
            - type: integer
              exclusiveMaximum: 9.223372036854776e+18
              minimum: -9.223372036854776e+18
            - type: number
            - items:
                anyOf:
                - type: string
                - type: boolean
                - type: integer
                  exclusiveMaximum: 9.223372036854776e+18
                  minimum: -9.223372036854776e+18
                - type: number
              type: array
              maxItems: 100000
              minItems: 1
          type: object
          title: At
          description: Values by column, in place of the usual points.
          default: {}
        surface:
          type: boolean
          title: Surface
          description: Cross two variables in full. Otherwise the second is taken at its mean and one SD to either
            side.
          default: true
        points:
          anyOf:
          - type: integer
            maximum: 100.0
            minimum: 2.0
          - type: 'null'
          title: Points
          description: Along a curve, by default 100, or along each side of a surface, by default 30.
        lines:
          type: integer
          maximum: 500.0
          minimum: 0.0
          title: Lines
          description: Draw this many draws of each curve (spaghetti), in place of the ribbon.
          default: 0
        plot:
          type: string
          const: conditional_smooths
          title: Plot
      additionalProperties: false
      type: object
      required:
      - plot
      title: SmoothsPlot
      description: Each smooth term by itself.
    SmoothsRequest:
      properties:
        center:
          type: string
          enum:
          - mean
          - median
          title: Center
          default: median
        interval:
          type: string
          enum:
          - equal_tailed
          - highest_density
          title: Interval
          default: equal_tailed
        probability:
          type: number
          exclusiveMaximum: 1.0
          exclusiveMinimum: 0.0
          title: Probability
          description: The share of the posterior that the interval holds.
          default: 0.95
        smooths:
          anyOf:
          - items:
              type: string
            type: array
            maxItems: 200
            minItems: 1
          - type: 'null'
          title: Smooths
          description: As in the formula, with or without their options. The default is all, of every formula.
          examples:
          - - s(x)
        at:
          additionalProperties:
            anyOf:
            - type: string
            - type: boolean
            - type: integer
              exclusiveMaximum: 9.223372036854776e+18
              minimum: -9.223372036854776e+18
            - type: number
            - items:
                anyOf:
                - type: string
                - type: boolean
                - type: integer
                  exclusiveMaximum: 9.223372036854776e+18
                  minimum: -9.223372036854776e+18
                - type: number
              type: array
              maxItems: 100000
              minItems: 1
          type: object
          title: At
          description: Values by column, in place of the usual points.
          default: {}
        surface:
          type: boolean
          title: Surface
          description: Cross two variables in full. Otherwise the second is taken at its mean and one SD to either
            side.
          default: true
        points:
          anyOf:
          - type: integer
            maximum: 10000.0
            minimum: 2.0
          - type: 'null'
          title: Points
          description: Along a curve, by default 100, or along each side of a surface, by default 30.
        lines:
          type: integer
          maximum: 10000.0
          minimum: 0.0
          title: Lines
          description: Give this many draws at each point. The nth draws of all points make one curve.
          default: 0
      additionalProperties: false
      type: object
      title: SmoothsRequest
    StatisticsCheck:
      properties:
        converged:
          type: boolean
          title: Converged
          description: False if the sampler's diagnostics found a problem. The result is then not to be relied on.
        warnings:
          items:
            type: string
          type: array
          title: Warnings
          description: What to know before using the result.
        center:
          type: string
          enum:
          - mean
          - median
          title: Center
          description: What `estimate` is. `est_error` is the standard deviation for a mean, and the MAD for a median.
        interval:
          type: string
          enum:
          - equal_tailed
          - highest_density
          title: Interval
        probability:
          type: number
          title: Probability
          description: The share of the posterior between `lower` and `upper`.
        response:
          type: string
          title: Response
        source:
          type: string
          enum:
          - posterior
          - prior
          title: Source
        group:
          anyOf:
          - type: string
          - type: 'null'
          title: Group
        draws:
          type: integer
          title: Draws
        seed:
          type: integer
          title: Seed
        transform:
          anyOf:
          - type: string
          - type: 'null'
          title: Transform
        results:
          items:
            $ref: '#/components/schemas/CheckedStatistic'
          type: array
          title: Results
        replicates:
          anyOf:
          - items:
              $ref: '#/components/schemas/ReplicatedStatistic'
            type: array
          - type: 'null'
          title: Replicates
      additionalProperties: false
      type: object
      required:
      - converged
      - warnings
      - center
      - interval
      - probability
      - response
      - source
      - group
      - draws
      - seed
      - results
      - replicates
      title: StatisticsCheck
    StatisticsPlot:
      properties:
        center:
          type: string
          enum:
          - mean
          - median
          title: Center
          description: The mean, with the standard deviation as its error; or the median, with the MAD.
          default: mean
        interval:
          type: string
          enum:
          - equal_tailed
          - highest_density
          title: Interval
          default: equal_tailed
        probability:
          type: number
          exclusiveMaximum: 1.0
          exclusiveMinimum: 0.0
          title: Probability
          description: The share of the posterior that the interval holds.
          default: 0.95
        source:
          type: string
          enum:
          - posterior
          - prior
          title: Source
          description: Where the parameters of the replicated data come from.
          default: posterior
        group:
          anyOf:
          - type: string
          - type: 'null'
          title: Group
          description: A column of the data. The check is made within each of its values.
        response:
          anyOf:
          - type: string
          - type: 'null'
          title: Response
          description: One of several responses. The default is the first.
        draws:
          anyOf:
          - type: integer
            maximum: 4000.0
            minimum: 2.0
          - type: 'null'
          title: Draws
          description: The number of simulated data sets.
        seed:
          type: integer
          maximum: 4294967295.0
          minimum: 0.0
          title: Seed
          default: 0
        transform:
          anyOf:
          - type: string
            maxLength: 500
            minLength: 1
          - type: 'null'
          title: Transform
          description: 'The scale of a density or of statistics: a function such as `log`, or an expression of `y`.'
          examples:
          - log
        statistics:
          anyOf:
          - items:
              type: string
              maxLength: 500
              minLength: 1
            type: array
            maxItems: 20
            minItems: 1
          - type: 'null'
          title: Statistics
          description: '`mean`, `sd`, `min`, `max`, `median`, `q5`, `q25`, `q75`, `q95`, `skewness`, `zeros` (their
            share) or

            `dispersion` (the variance over the mean); or an expression of the response `y` and other columns, which

            may use those and `var`, `sum`, `quantile` and `cor`. The default suits the family.'
          examples:
          - - sd
            - mean(y > 0)
        replicates:
          type: boolean
          title: Replicates
          description: Give each replicated data set's statistics too.
          default: false
        plot:
          type: string
          const: statistics_check
          title: Plot
      additionalProperties: false
      type: object
      required:
      - plot
      title: StatisticsPlot
      description: Statistics of the data, and of simulated data sets.
    StatisticsRequest:
      properties:
        center:
          type: string
          enum:
          - mean
          - median
          title: Center
          description: The mean, with the standard deviation as its error; or the median, with the MAD.
          default: mean
        interval:
          type: string
          enum:
          - equal_tailed
          - highest_density
          title: Interval
          default: equal_tailed
        probability:
          type: number
          exclusiveMaximum: 1.0
          exclusiveMinimum: 0.0
          title: Probability
          description: The share of the posterior that the interval holds.
          default: 0.95
        source:
          type: string
          enum:
          - posterior
          - prior
          title: Source
          description: Where the parameters of the replicated data come from.
          default: posterior
        group:
          anyOf:
          - type: string
          - type: 'null'
          title: Group
          description: A column of the data. The check is made within each of its values.
        response:
          anyOf:
          - type: string
          - type: 'null'
          title: Response
          description: One of several responses. The default is the first.
        draws:
          anyOf:
          - type: integer
            maximum: 20000.0
            minimum: 2.0
          - type: 'null'
          title: Draws
          description: The number of replicated data sets. The default is 1,000, and for densities 50, or 20 by
            group.
        seed:
          type: integer
          maximum: 4294967295.0
          minimum: 0.0
          title: Seed
          default: 0
        transform:
          anyOf:
          - type: string
            maxLength: 500
            minLength: 1
          - type: 'null'
          title: Transform
          description: 'The scale of a density or of statistics: a function such as `log`, or an expression of `y`.'
          examples:
          - log
        statistics:
          anyOf:
          - items:
              type: string
              maxLength: 500
              minLength: 1
            type: array
            maxItems: 20
            minItems: 1
          - type: 'null'
          title: Statistics
          description: '`mean`, `sd`, `min`, `max`, `median`, `q5`, `q25`, `q75`, `q95`, `skewness`, `zeros` (their
            share) or

            `dispersion` (the variance over the mean); or an expression of the response `y` and other columns, which

            may use those and `var`, `sum`, `quantile` and `cor`. The default suits the family.'
          examples:
          - - sd
            - mean(y > 0)
        replicates:
          type: boolean
          title: Replicates
          description: Give each replicated data set's statistics too.
          default: false
      additionalProperties: false
      type: object
      title: StatisticsRequest
    StoredModel:
      properties:
        formula:
          type: string
          title: Formula
          description: A brms formula.
          examples:
          - rt ~ condition + (condition | subject) + (1 | item)
        formulas:
          items:
            type: string
          type: array
          maxItems: 100
          title: Formulas
          description: 'Formulas for other parameters, such as `sigma ~ age`, or fixed values, such as `nu = 1`.
            Write

            `nlf(sigma ~ a * age)` for a non-linear one, and `lf(disc ~ 0 + g, cmc = FALSE)` to give one options.'
          default: []
        family:
          type: string
          title: Family
          default: gaussian
        link:
          anyOf:
          - type: string
          - type: 'null'
          title: Link
          description: The link of the mean. The default is the family's.
        links:
          additionalProperties:
            type: string
          type: object
          title: Links
          description: The links of other parameters that have a formula, by parameter.
          default: {}
        threshold:
          anyOf:
          - type: string
            enum:
            - flexible
            - equidistant
          - type: 'null'
          title: Threshold
          description: The spacing of an ordinal family's thresholds. The default is flexible.
        nonlinear:
          type: boolean
          title: Nonlinear
          description: Read `formula` as arithmetic on columns and on the parameters that `formulas` define.
          default: false
        cmc:
          type: boolean
          title: Cmc
          description: Whether, without an intercept, a factor in `formula` gets a coefficient for every level.
          default: true
        center:
          type: boolean
          title: Center
          description: Whether the columns of `formula` are centred. If not, its intercept is of class b.
          default: true
        sparse:
          type: boolean
          title: Sparse
          description: As in brms, this implies that `center` is false. It has no other effect.
          default: false
        decomp:
          type: string
          enum:
          - none
          - QR
          title: Decomp
          description: It has no effect, since coefficients are always sampled in uncorrelated coordinates.
          default: none
        responses:
          items:
            $ref: '#/components/schemas/ResponseSpec'
          type: array
          maxItems: 19
          title: Responses
          description: Further responses, each with its own formula and family. To share them, write `mvbind(a,
            b) ~ x`.
          default: []
        rescor:
          anyOf:
          - type: boolean
          - type: 'null'
          title: Rescor
          description: 'Whether the residuals of several responses are correlated. By default they are if all are
            gaussian, or

            all student.'
        mecor:
          type: boolean
          title: Mecor
          description: Whether the true values of several variables in `me()` are correlated.
          default: true
        priors:
          items:
            $ref: '#/components/schemas/PriorSpec'
          type: array
          maxItems: 5000
          title: Priors
          description: Priors that replace brms's defaults.
          default: []
        prior_only:
          type: boolean
          title: Prior Only
          description: Sample from the priors and ignore the response.
          default: false
        contrasts:
          anyOf:
          - type: string
            enum:
            - treatment
            - sum
            - helmert
            - successive
            - polynomial
          - additionalProperties:
              anyOf:
              - type: string
                enum:
                - treatment
                - sum
                - helmert
                - successive
                - polynomial
              - items:
                  items:
                    type: number
                  type: array
                type: array
              - additionalProperties:
                  items:
                    type: number
                  type: array
                type: object
            type: object
          - type: 'null'
          title: Contrasts
          description: 'One coding for all factors, or by column a coding, a matrix with a row for each level, or
            named

            weights. The default is what R stored with the factor; else treatment coding, or polynomial coding if
            it

            is ordered.'
        factors:
          additionalProperties:
            items:
              anyOf:
              - type: string
              - type: boolean
              - type: integer
              - type: number
            type: array
          type: object
          title: Factors
          description: Columns to treat as factors, each with its levels in order. An empty list keeps the usual
            order.
          default: {}
        knots:
          additionalProperties:
            items:
              type: number
            type: array
          type: object
          title: Knots
          description: By column, the knots of its smooths, or the two ends of a cyclic one.
          default: {}
        filter:
          anyOf:
          - type: string
          - type: 'null'
          title: Filter
          description: An R condition, such as `rt < 2000 & correct`. Only the rows where it is true are used.
        derived:
          additionalProperties:
            type: string
          type: object
          maxProperties: 200
          title: Derived
          description: 'New columns by name, each an R expression such as `center(age)`. They may build on one another,
            and

            one may replace the column that it is made from. New rows are given in the data''s own columns.'
          default: {}
        data2:
          additionalProperties:
            anyOf:
            - type: string
            - $ref: '#/components/schemas/DatasetVersion'
          type: object
          maxProperties: 20
          title: Data2
          description: 'The matrices that the formulas name, such as `A` in `gr(g, cov = A)`. Each is a data set
            whose first

            column and header hold the same labels.'
          default: {}
        imputations:
          anyOf:
          - type: string
          - type: 'null'
          title: Imputations
          description: 'A column that says which imputed data set each row is of. The model is fitted to each, and
            the draws

            are pooled, as by `brm_multiple()`. Rows where it is 0, the data before imputation, are left out.'
        units:
          anyOf:
          - $ref: '#/components/schemas/Units'
          - type: 'null'
          description: Keeps the coefficients in the units of an earlier fit. A schedule sets this for its runs.
        id:
          type: string
          title: Id
        created_at:
          type: string
          format: date-time
          title: Created At
      additionalProperties: false
      type: object
      required:
      - formula
      - id
      - created_at
      title: StoredModel
    StudyDesign:
      properties:
        groups:
          additionalProperties:
            type: integer
            maximum: 1000000.0
            minimum: 1.0
          type: object
          title: Groups
          description: The number of levels of each group. They are numbered from 1.
          default: {}
          examples:
          - item: 32
            subject: 40
        within:
          additionalProperties:
            items:
              anyOf:
              - type: string
              - type: boolean
              - type: number
            type: array
            maxItems: 10000
            minItems: 1
          type: object
          title: Within
          description: Factors whose every level is met by every subject with every item.
          default: {}
        between:
          additionalProperties:
            additionalProperties:
              items:
                anyOf:
                - type: string
                - type: boolean
                - type: number
              type: array
              maxItems: 10000
              minItems: 1
            type: object
          type: object
          title: Between
          description: By group, factors that its levels are dealt out among, in turn.
          default: {}
          examples:
          - subject:
              training:
              - 'no'
              - 'yes'
        counterbalanced:
          additionalProperties:
            items:
              anyOf:
              - type: string
              - type: boolean
              - type: number
            type: array
            maxItems: 10000
            minItems: 1
          type: object
          title: Counterbalanced
          description: 'Factors in a Latin square: within subjects and within items, with one level for each pair
            of them.'
          default: {}
        repeats:
          type: integer
          maximum: 1000000.0
          minimum: 1.0
          title: Repeats
          default: 1
      additionalProperties: false
      type: object
      title: StudyDesign
      description: There is a row for every combination of the groups' levels, the `within` factors and the repeats.
    Summary:
      properties:
        converged:
          type: boolean
          title: Converged
          description: False if the sampler's diagnostics found a problem. The result is then not to be relied on.
        warnings:
          items:
            type: string
          type: array
          title: Warnings
          description: What to know before using the result.
        center:
          type: string
          enum:
          - mean
          - median
          title: Center
          description: What `estimate` is. `est_error` is the standard deviation for a mean, and the MAD for a median.
        interval:
          type: string
          enum:
          - equal_tailed
          - highest_density
          title: Interval
        probability:
          type: number
          title: Probability
          description: The share of the posterior between `lower` and `upper`.
        formulas:
          items:
            type: string
          type: array
          title: Formulas
          description: Empty for a Stan program, whose rows are the elements of its `log_lik`.
        responses:
          items:
            $ref: '#/components/schemas/ResponseModel'
          type: array
          title: Responses
        rows_used:
          type: integer
          title: Rows Used
        rows_dropped:
          type: integer
          title: Rows Dropped
          description: Rows that lack a value. Those that the filter left out are not among them.
        rows:
          $ref: '#/components/schemas/RowAccount'
        groups:
          additionalProperties:
            type: integer
          type: object
          title: Groups
          description: The number of levels of each group.
        engine:
          type: string
          enum:
          - interpreter
          - cmdstan
          title: Engine
          description: What ran the Stan program. A seed gives the same draws on one engine.
          default: cmdstan
        chains:
          type: integer
          title: Chains
        draws:
          type: integer
          title: Draws
          description: In each chain.
        parameters:
          items:
            $ref: '#/components/schemas/Parameter'
          type: array
          title: Parameters
        diagnostics:
          $ref: '#/components/schemas/Diagnostics'
        attempts:
          items:
            $ref: '#/components/schemas/Attempt'
          type: array
          title: Attempts
          description: Each run of the sampler. There are several if the first settings did not serve.
        notes:
          items:
            $ref: '#/components/schemas/Note'
          type: array
          title: Notes
      additionalProperties: false
      type: object
      required:
      - converged
      - warnings
      - center
      - interval
      - probability
      - formulas
      - responses
      - rows_used
      - rows_dropped
      - rows
      - groups
      - chains
      - draws
      - parameters
      - diagnostics
      - attempts
      - notes
      title: Summary
    TableRequest:
      properties:
        center:
          type: string
          enum:
          - mean
          - median
          title: Center
          description: The mean, with the standard deviation as its error; or the median, with the MAD.
          default: mean
        interval:
          type: string
          enum:
          - equal_tailed
          - highest_density
          title: Interval
          default: equal_tailed
        probability:
          type: number
          exclusiveMaximum: 1.0
          exclusiveMinimum: 0.0
          title: Probability
          description: The share of the posterior that the interval holds.
          default: 0.95
        fits:
          items:
            type: string
          type: array
          maxItems: 20
          minItems: 1
          title: Fits
        labels:
          items:
            type: string
            maxLength: 1000
          type: array
          title: Labels
          description: What to call each fit, in order. The default is its name, or else its number.
          default: []
        parameters:
          anyOf:
          - items:
              type: string
            type: array
          - additionalProperties:
              type: string
              maxLength: 1000
            type: object
          title: Parameters
          description: Those to show, in order, by their names in the summary; or what to call each. The default
            is all.
          default: []
        statistics:
          items:
            type: string
            enum:
            - icc
            - r2
            - loo_r2
            - elpd
          type: array
          maxItems: 4
          title: Statistics
          description: Further rows, below the numbers of observations and of levels.
          default: []
        digits:
          anyOf:
          - type: integer
            maximum: 7.0
            minimum: 0.0
          - type: 'null'
          title: Digits
          description: After the point. The default is 2, or as many as show two digits of an estimate's error.
        caption:
          type: string
          maxLength: 1000
          title: Caption
          default: ''
        format:
          type: string
          enum:
          - markdown
          - html
          - latex
          title: Format
          default: markdown
      additionalProperties: false
      type: object
      required:
      - fits
      title: TableRequest
    TextPlace:
      properties:
        text:
          type: string
          title: Text
        start:
          type: integer
          title: Start
        end:
          type: integer
          title: End
      additionalProperties: false
      type: object
      required:
      - text
      - start
      - end
      title: TextPlace
      description: 'A stretch of a formula or other expression: `text[start:end]`.'
    TrueParameter:
      properties:
        simulation:
          type: integer
          title: Simulation
        name:
          type: string
          title: Name
        value:
          anyOf:
          - type: number
          - type: 'null'
          title: Value
      additionalProperties: false
      type: object
      required:
      - simulation
      - name
      - value
      title: TrueParameter
    Tuning:
      properties:
        warmup:
          type: integer
          title: Warmup
        thin:
          type: integer
          title: Thin
        adapt_delta:
          type: number
          title: Adapt Delta
        max_treedepth:
          type: integer
          title: Max Treedepth
        adapt_metric:
          type: boolean
          title: Adapt Metric
          description: Whether warm-up learns each parameter's scale, or only a step size.
        treedepth:
          anyOf:
          - type: integer
          - type: 'null'
          title: Treedepth
          description: Set where the posterior is so close to normal that the trajectories' length is chosen beforehand.
        step_size:
          anyOf:
          - type: number
          - type: 'null'
          title: Step Size
          description: Set where divergences called for shorter steps than `adapt_delta` gave.
      additionalProperties: false
      type: object
      required:
      - warmup
      - thin
      - adapt_delta
      - max_treedepth
      - adapt_metric
      title: Tuning
      description: The settings of one run of the chains.
    Units:
      properties:
        transforms:
          additionalProperties:
            anyOf:
            - type: number
            - items:
                type: number
              type: array
            - items:
                prefixItems:
                - type: number
                - type: number
                type: array
                maxItems: 2
                minItems: 2
              type: array
          type: object
          title: Transforms
          description: By transform, such as `scale(x)` or `mean(x)`, its centres and spreads.
          default: {}
        levels:
          additionalProperties:
            items:
              type: string
            type: array
          type: object
          title: Levels
          description: By factor, the levels that come first under treatment or sum coding.
          default: {}
      additionalProperties: false
      type: object
      title: Units
      description: What an earlier fit learned from its data. Entries that the model does not use are ignored.
    ValidatedRow:
      properties:
        row:
          type: integer
          title: Row
          description: Counted from 1 in the data.
        count:
          type: integer
          title: Count
          description: The observations that it stands for, where weights are counts. Its scores are sums over them.
          default: 1
        elpd:
          anyOf:
          - type: number
          - type: 'null'
          title: Elpd
        refit:
          anyOf:
          - type: integer
          - type: 'null'
          title: Refit
          description: The fold or refit that held it out, from 1. Null if importance sampling served.
      additionalProperties: false
      type: object
      required:
      - row
      - elpd
      - refit
      title: ValidatedRow
      description: A row whose observations fell into several folds has an entry for each.
    Validation:
      properties:
        converged:
          type: boolean
          title: Converged
          description: False if the sampler's diagnostics found a problem. The result is then not to be relied on.
        warnings:
          items:
            type: string
          type: array
          title: Warnings
          description: What to know before using the result.
        rows:
          type: integer
          title: Rows
        observations:
          anyOf:
          - type: integer
          - type: 'null'
          title: Observations
          description: 'How many were predicted: the rows, or the sum of their weights where those are counts.'
        elpd:
          anyOf:
          - type: number
          - type: 'null'
          title: Elpd
          description: The expected log predictive density. Higher is better.
        se:
          anyOf:
          - type: number
          - type: 'null'
          title: Se
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
          description: Why `elpd` or `se` is null.
        p:
          anyOf:
          - type: number
          - type: 'null'
          title: P
          description: 'The effective number of parameters: by how much the fit predicts its own rows better.'
        p_se:
          anyOf:
          - type: number
          - type: 'null'
          title: P Se
        refits:
          type: integer
          title: Refits
        pointwise:
          items:
            $ref: '#/components/schemas/ValidatedRow'
          type: array
          title: Pointwise
      additionalProperties: false
      type: object
      required:
      - converged
      - warnings
      - rows
      - elpd
      - se
      - reason
      - p
      - p_se
      - refits
      - pointwise
      title: Validation
    VarianceRow:
      properties:
        quantity:
          type: string
          enum:
          - icc
          - share
          - variance
          title: Quantity
          description: '`share` is of the whole variance, and `icc` of what the population-level terms leave.'
        component:
          type: string
          enum:
          - population
          - group
          - all_groups
          - residual
          title: Component
        group:
          anyOf:
          - type: string
          - type: 'null'
          title: Group
        estimate:
          anyOf:
          - type: number
          - type: 'null'
          title: Estimate
        est_error:
          anyOf:
          - type: number
          - type: 'null'
          title: Est Error
        lower:
          anyOf:
          - type: number
          - type: 'null'
          title: Lower
        upper:
          anyOf:
          - type: number
          - type: 'null'
          title: Upper
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
          description: Why a number is null.
        draws:
          anyOf:
          - items:
              anyOf:
              - type: number
              - type: 'null'
            type: array
          - type: 'null'
          title: Draws
      additionalProperties: false
      type: object
      required:
      - quantity
      - component
      - group
      - estimate
      - est_error
      - lower
      - upper
      title: VarianceRow
    Variances:
      properties:
        converged:
          type: boolean
          title: Converged
          description: False if the sampler's diagnostics found a problem. The result is then not to be relied on.
        warnings:
          items:
            type: string
          type: array
          title: Warnings
          description: What to know before using the result.
        center:
          type: string
          enum:
          - mean
          - median
          title: Center
          description: What `estimate` is. `est_error` is the standard deviation for a mean, and the MAD for a median.
        interval:
          type: string
          enum:
          - equal_tailed
          - highest_density
          title: Interval
        probability:
          type: number
          title: Probability
          description: The share of the posterior between `lower` and `upper`.
        response:
          type: string
          title: Response
        link:
          type: string
          title: Link
          description: The variances are on its scale.
        results:
          items:
            $ref: '#/components/schemas/VarianceRow'
          type: array
          title: Results
      additionalProperties: false
      type: object
      required:
      - converged
      - warnings
      - center
      - interval
      - probability
      - response
      - link
      - results
      title: Variances
    VariancesPlot:
      properties:
        center:
          type: string
          enum:
          - mean
          - median
          title: Center
          description: The mean, with the standard deviation as its error; or the median, with the MAD.
          default: mean
        interval:
          type: string
          enum:
          - equal_tailed
          - highest_density
          title: Interval
          default: equal_tailed
        probability:
          type: number
          exclusiveMaximum: 1.0
          exclusiveMinimum: 0.0
          title: Probability
          description: The share of the posterior that the interval holds.
          default: 0.95
        response:
          anyOf:
          - type: string
          - type: 'null'
          title: Response
          description: One of several responses. The default is the first.
        draws:
          anyOf:
          - type: integer
            minimum: 2.0
          - type: 'null'
          title: Draws
          description: Use at most this many draws, evenly spaced. The default is all.
        include_draws:
          type: boolean
          title: Include Draws
          description: Give each result's draws beside its summary.
          default: false
        plot:
          type: string
          const: variances
          title: Plot
      additionalProperties: false
      type: object
      required:
      - plot
      title: VariancesPlot
      description: The shares of the variance.
    VariancesRequest:
      properties:
        center:
          type: string
          enum:
          - mean
          - median
          title: Center
          description: The mean, with the standard deviation as its error; or the median, with the MAD.
          default: mean
        interval:
          type: string
          enum:
          - equal_tailed
          - highest_density
          title: Interval
          default: equal_tailed
        probability:
          type: number
          exclusiveMaximum: 1.0
          exclusiveMinimum: 0.0
          title: Probability
          description: The share of the posterior that the interval holds.
          default: 0.95
        response:
          anyOf:
          - type: string
          - type: 'null'
          title: Response
          description: One of several responses. The default is the first.
        draws:
          anyOf:
          - type: integer
            minimum: 2.0
          - type: 'null'
          title: Draws
          description: Use at most this many draws, evenly spaced. The default is all.
        include_draws:
          type: boolean
          title: Include Draws
          description: Give each result's draws beside its summary.
          default: false
      additionalProperties: false
      type: object
      title: VariancesRequest
    Variation:
      properties:
        column:
          type: string
          title: Column
        varies:
          type: string
          enum:
          - within
          - between
          - partly
          - never
          title: Varies
          description: '`within` nearly all levels of the group, so that it can have a slope there; only `between`
            levels;

            `partly`, which is within some levels and not in a tenth or more; or `never`.'
        varying_levels:
          type: integer
          title: Varying Levels
          description: The levels of the group in which it takes more than one value.
      additionalProperties: false
      type: object
      required:
      - column
      - varies
      - varying_levels
      title: Variation
    Waic:
      properties:
        converged:
          type: boolean
          title: Converged
          description: False if the sampler's diagnostics found a problem. The result is then not to be relied on.
        warnings:
          items:
            type: string
          type: array
          title: Warnings
          description: What to know before using the result.
        rows:
          type: integer
          title: Rows
        observations:
          anyOf:
          - type: integer
          - type: 'null'
          title: Observations
          description: 'How many were predicted: the rows, or the sum of their weights where those are counts.'
        elpd:
          anyOf:
          - type: number
          - type: 'null'
          title: Elpd
          description: The expected log predictive density. Higher is better.
        se:
          anyOf:
          - type: number
          - type: 'null'
          title: Se
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
          description: Why `elpd` or `se` is null.
        p_waic:
          anyOf:
          - type: number
          - type: 'null'
          title: P Waic
        p_waic_se:
          anyOf:
          - type: number
          - type: 'null'
          title: P Waic Se
        waic:
          anyOf:
          - type: number
          - type: 'null'
          title: Waic
          description: −2 elpd.
        pointwise:
          anyOf:
          - items:
              $ref: '#/components/schemas/WaicRow'
            type: array
          - type: 'null'
          title: Pointwise
      additionalProperties: false
      type: object
      required:
      - converged
      - warnings
      - rows
      - elpd
      - se
      - reason
      - p_waic
      - p_waic_se
      - waic
      - pointwise
      title: Waic
    WaicRow:
      properties:
        row:
          type: integer
          title: Row
          description: Counted from 1 in the data.
        count:
          type: integer
          title: Count
          description: The observations that it stands for, where weights are counts. Its scores are sums over them.
          default: 1
        elpd:
          anyOf:
          - type: number
          - type: 'null'
          title: Elpd
        p_waic:
          anyOf:
          - type: number
          - type: 'null'
          title: P Waic
      additionalProperties: false
      type: object
      required:
      - row
      - elpd
      - p_waic
      title: WaicRow
    Watch:
      properties:
        hypothesis:
          type: string
          title: Hypothesis
        threshold:
          type: number
          exclusiveMaximum: 1.0
          exclusiveMinimum: 0.0
          title: Threshold
          description: Webhooks hear when the hypothesis's posterior probability crosses it, in either direction.
      additionalProperties: false
      type: object
      required:
      - hypothesis
      - threshold
      title: Watch
    Webhook:
      properties:
        url:
          type: string
          maxLength: 2000
          pattern: ^https?://[!-~]+$
          title: Url
          examples:
          - https://lab.example/hooks/bayesd
        events:
          items:
            $ref: '#/components/schemas/WebhookEvent'
          type: array
          title: Events
          description: The default is all.
          default: []
        id:
          type: string
          title: Id
        created_at:
          type: string
          format: date-time
          title: Created At
        disabled_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Disabled At
          description: When its receiver answered 410. It has been sent nothing since.
      additionalProperties: false
      type: object
      required:
      - url
      - id
      - created_at
      title: Webhook
    WebhookEvent:
      type: string
      enum:
      - fit.succeeded
      - fit.failed
      - fit.cancelled
      - run.succeeded
      - run.failed
      - run.threshold_crossed
      title: WebhookEvent
    WebhookPage:
      properties:
        items:
          items:
            $ref: '#/components/schemas/Webhook'
          type: array
          title: Items
          description: Newest first.
        next:
          anyOf:
          - type: string
          - type: 'null'
          title: Next
          description: Pass it as `cursor` for the next page. Null on the last page.
      additionalProperties: false
      type: object
      required:
      - items
      - next
      title: WebhookPage
    WebhookRequest:
      properties:
        url:
          type: string
          maxLength: 2000
          pattern: ^https?://[!-~]+$
          title: Url
          examples:
          - https://lab.example/hooks/bayesd
        events:
          items:
            $ref: '#/components/schemas/WebhookEvent'
          type: array
          title: Events
          description: The default is all.
          default: []
      additionalProperties: false
      type: object
      required:
      - url
      title: WebhookRequest
  securitySchemes:
    key:
      type: http
      scheme: bearer
  responses:
    BadRequest:
      description: The body cannot be read.
      content: &id001
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
    Unauthorized:
      description: The key is missing, unknown or revoked.
      content: *id001
    Forbidden:
      description: The key is read-only.
      content: *id001
    NotFound:
      description: The project has no such resource.
      content: *id001
    Conflict:
      description: The resource's state does not allow it, as when a fit has not succeeded.
      content: *id001
    TooLarge:
      description: The body is over the limit.
      content: *id001
    UnsupportedMediaType:
      description: The body is not of a type that the route takes.
      content: *id001
    Invalid:
      description: The request cannot be used. The `detail` says why.
      content: *id001
    Busy:
      description: A rate or queue limit is reached. Try again after `Retry-After`.
      content: *id001
    Failed:
      description: The service failed.
      content: *id001
    Unavailable:
      description: A part of the service does not answer. Try again after `Retry-After`.
      content: *id001
    DiskFull:
      description: The service's disk is full.
      content: *id001
